#include "trainer/archive/gmail.h"

#include <string.h>

#include "model/score/verdict.h"
#include "model/text/header.h"

enum {
    CENSUS_LIMIT = 10 * CATEGORY_LIMIT, /* different labels */
    TAB_WORD_LIMIT = 48,                /* bytes */
};

/* Takeout puts its headers on top, as each program that stores or delivers a message does. */
bool gmail_is_export(const char *bytes, size_t length)
{
    static const char *const others[] = {"Return-Path", "Delivered-To", "Received",
                                         "X-Mozilla-Status"};
    const char *end = bytes + length;
    const char *at = header_block_start(bytes, end);
    struct header_field field;

    while (header_field_next(&at, end, &field)) {
        if (header_field_is(&field, "X-GM-THRID") || header_field_is(&field, GMAIL_LABELS))
            return true;
        for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
            if (header_field_is(&field, others[i]))
                return false;
        }
    }
    return false;
}

/* As in "Catégorie : Promotions": it begins with the word for a tab, and a break. */
static bool is_tab(const char *label)
{
    for (const char *at = label; *at != '\0' && at - label < TAB_WORD_LIMIT;
         at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (g_unichar_isspace(character) || g_unichar_ispunct(character)) {
            g_autofree char *start = g_strndup(label, at - label);

            if (name_system_kind(start) == SYSTEM_TAB)
                return true;
        }
    }
    return false;
}

static enum system_kind kind_of(const char *label)
{
    enum system_kind kind = name_system_kind(label);

    if (kind == SYSTEM_TAB)
        return SYSTEM_KINDS;
    if (kind == SYSTEM_KINDS && g_utf8_validate(label, -1, NULL) && is_tab(label))
        return SYSTEM_TAB;
    return kind;
}

static bool is_imap_keyword(const char *label)
{
    return g_str_has_prefix(label, "IMAP_");
}

struct gmail_state gmail_take_state(GPtrArray *labels)
{
    struct gmail_state state = {0};

    for (guint i = labels->len; i-- > 0;) {
        const char *label = labels->pdata[i];
        enum system_kind kind = kind_of(label);

        state.unread |= kind == SYSTEM_UNREAD;
        state.discarded |= name_role(label) == ROLE_DISCARD;
        if ((kind >= SYSTEM_UNREAD && kind < SYSTEM_KINDS) || is_imap_keyword(label))
            g_ptr_array_remove_index(labels, i);
    }
    return state;
}

struct label_count {
    enum system_kind kind;
    size_t messages;
    size_t followed; /* messages on which another label comes after it */
};

struct gmail_census {
    GHashTable *labels; /* to struct label_count */
    bool is_english;
    bool has_tabs;
};

struct gmail_census *gmail_census_new(void)
{
    struct gmail_census *census = g_new0(struct gmail_census, 1);

    census->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return census;
}

static struct label_count *count_of(struct gmail_census *census, const char *label)
{
    static const char *const english[] = {"Inbox", "Archived", "Opened", "Unread", NULL};
    struct label_count *count = g_hash_table_lookup(census->labels, label);

    if (count == NULL && g_hash_table_size(census->labels) < CENSUS_LIMIT) {
        count = g_new0(struct label_count, 1);
        count->kind = kind_of(label);
        census->has_tabs |= count->kind == SYSTEM_TAB;
        census->is_english |= g_strv_contains(english, label);
        g_hash_table_insert(census->labels, g_strdup(label), count);
    }
    return count;
}

void gmail_census_add(struct gmail_census *census, const GPtrArray *labels)
{
    bool followed = false;

    for (guint i = labels->len; i-- > 0;) {
        struct label_count *count = count_of(census, labels->pdata[i]);

        if (count == NULL || count->kind == SYSTEM_UNREAD || is_imap_keyword(labels->pdata[i]))
            continue;
        count->messages++;
        count->followed += followed;
        followed = true;
    }
}

/* Gmail writes its own labels first. A tab comes last of them, so it is less often followed. */
static bool stands_first(const struct gmail_census *census, const char *label,
                         const struct label_count *count)
{
    bool like_a_tab =
        !census->has_tabs && (strchr(label, ':') != NULL || strstr(label, "：") != NULL);

    return count->followed > (like_a_tab ? 0 : count->messages / 2);
}

void gmail_census_finish(struct gmail_census **census, GHashTable *non_topics)
{
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    size_t last = 0;
    GHashTableIter labels;
    void *label;
    void *value;

    for (g_hash_table_iter_init(&labels, (*census)->labels);
         g_hash_table_iter_next(&labels, &label, &value);) {
        const struct label_count *count = value;

        if (count->kind != SYSTEM_KINDS || count->messages == 0)
            continue;
        if (stands_first(*census, label, count))
            g_ptr_array_add(first, label);
        else
            last++;
    }
    /* Order tells nothing unless some of the user's labels do stand last. */
    for (guint i = 0; i < first->len && last >= 2 && !(*census)->is_english; i++)
        g_hash_table_insert(non_topics, g_strdup(first->pdata[i]),
                            "it stands among Gmail's own labels");
    g_hash_table_unref((*census)->labels);
    g_clear_pointer(census, g_free);
}
