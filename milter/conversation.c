#include "milter/conversation.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

#include "milter/route_memory.h"
#include "model/text/context.h"

#define WORD_ENDS " \t\r\n;"

/* Remembered in place of a category's hash. */
enum {
    STAYED = 0,
};

static uint64_t hash(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

static uint64_t message_key(const struct named_map *entry, uint64_t message_id)
{
    struct address address;

    address_parse(entry->name, &address);
    return XXH3_64bits_withSeed(address.user, strlen(address.user),
                                message_id ^ hash(address.domain));
}

static const char *category_with_hash(const struct string_map *targets, uint64_t wanted)
{
    for (size_t i = 0; i < targets->count; i++) {
        if (hash(targets->pairs[i].name) == wanted)
            return targets->pairs[i].name;
    }
    return "";
}

const char *conversation_category(const struct named_map *entry, const struct model *model,
                                  const struct text *text)
{
    /* The model comes first, since it knows where people have moved the mail. */
    int filed = model_thread_category(model, text);
    uint64_t category;

    if (filed != NO_CATEGORY)
        return model_category_name(model, filed);
    for (size_t i = 0; i < text->context_count; i++) {
        if (text->context[i].kind == CONTEXT_REFERENCE &&
            route_memory_get(message_key(entry, text->context[i].key), &category))
            return category_with_hash(&entry->map, category);
    }
    return NULL;
}

void conversation_note_route(const struct named_map *entry, const struct text *text,
                             const struct route *route)
{
    uint64_t category = STAYED;

    if (route->category == NULL || strcmp(route->category, UNSURE_NAME) == 0)
        return;
    /* As the routes spell it, which may not be as the model does. */
    for (size_t i = 0; i < entry->map.count; i++) {
        if (entry->map.pairs[i].value == route->target)
            category = hash(entry->map.pairs[i].name);
    }
    for (size_t i = 0; i < text->context_count; i++) {
        if (text->context[i].kind == CONTEXT_MESSAGE_ID)
            route_memory_put(message_key(entry, text->context[i].key), category);
    }
}

void conversation_note_passage(const char *queue_id, bool by_thread)
{
    route_memory_put(hash(queue_id), by_thread);
}

bool conversation_has_passed(const char *received, bool *by_thread_r)
{
    bool follows_id = false;
    uint64_t by_thread;

    while (*(received += strspn(received, WORD_ENDS)) != '\0') {
        size_t length = strcspn(received, WORD_ENDS);

        if (follows_id && route_memory_get(XXH3_64bits(received, length), &by_thread)) {
            *by_thread_r = by_thread != 0;
            return true;
        }
        follows_id = length == 2 && g_ascii_strncasecmp(received, "id", length) == 0;
        received += length;
    }
    return false;
}
