#include "model/score/history.h"

struct history history_find(const struct history *history, uint64_t key)
{
    const struct history_entry *first = history->entries;
    size_t count = 0;

    if (history->count == 0)
        return *history;
    /* A binary search without branches, which would mispredict at every step. */
    for (size_t left = history->count; left > 1; left -= left / 2)
        first += first[left / 2 - 1].key < key ? left / 2 : 0;
    while (first + count < history->entries + history->count && first[count].key == key)
        count++;
    return (struct history){first, count};
}

static struct history find_parent(const struct history *history, struct context_span context)
{
    struct history found = {0};

    for (size_t i = 0; i < context.count && found.count == 0; i++) {
        if (context.keys[i].kind == CONTEXT_REFERENCE)
            found = history_find(history, context.keys[i].key);
    }
    return found;
}

const struct history_entry *history_parent(const struct history *history,
                                           struct context_span context)
{
    struct history found = find_parent(history, context);

    return found.count > 0 ? found.entries : NULL;
}

/* CLUES for a key that is none. */
static enum clue clue_of(enum context_kind kind, bool is_reply, bool has_parent)
{
    switch (kind) {
    case CONTEXT_SENDER:
        return CLUE_SENDER;
    case CONTEXT_PARTICIPANT:
        return CLUE_PARTICIPANTS;
    case CONTEXT_LIST:
        return CLUE_LIST;
    case CONTEXT_SUBJECT:
        return has_parent ? CLUES : is_reply ? CLUE_THREAD : CLUE_SUBJECT;
    default:
        return CLUES;
    }
}

size_t history_recall(const struct history *history, struct context_span context,
                      struct recollection recollections_r[CONTEXT_LIMIT])
{
    struct history parent = find_parent(history, context);
    size_t count = 0;

    if (parent.count > 0)
        recollections_r[count++] = (struct recollection){CLUE_THREAD, parent};
    for (size_t i = 0; i < context.count; i++) {
        enum clue clue = clue_of(context.keys[i].kind, context.is_reply, parent.count > 0);

        if (clue == CLUES)
            continue;
        struct history found = history_find(history, context.keys[i].key);
        if (found.count > 0)
            recollections_r[count++] =
                (struct recollection){found.entries->names_class ? CLUE_LIST : clue, found};
    }
    return count;
}

uint64_t history_message_key(const struct text *text)
{
    uint64_t key = 0;

    for (size_t i = 0; i < text->context_count; i++) {
        if (text->context[i].kind == CONTEXT_MESSAGE_ID)
            return text->context[i].key;
    }
    for (size_t i = 0; i < FIELD_COUNT; i++)
        key = 3 * key + word_hash(text->fields[i].data, text->fields[i].length);
    return key;
}

bool history_attach(struct history *history, struct section section, size_t class_count)
{
    bool valid = true;

    *history = (struct history){section.data, section.size / sizeof(struct history_entry)};
    for (size_t i = 0; i < history->count; i++)
        valid &= history->entries[i].label < class_count;
    return valid;
}
