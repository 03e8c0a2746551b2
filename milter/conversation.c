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

static bool recall(const void *memory G_GNUC_UNUSED, uint64_t key, uint64_t *value_r)
{
    return route_memory_get(key, value_r);
}

const char *conversation_category(const struct named_map *entry, const struct model *model,
                                  const struct text *text)
{
    return route_thread_category(entry, model, text, recall, NULL);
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
            category = route_record_hash(entry->map.pairs[i].name);
    }
    for (size_t i = 0; i < text->context_count; i++) {
        if (text->context[i].kind == CONTEXT_MESSAGE_ID)
            route_memory_put(route_record_key(entry, text->context[i].key), category);
    }
}

void conversation_note_passage(const char *queue_id, bool by_thread)
{
    route_memory_put(route_record_hash(queue_id), by_thread);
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
