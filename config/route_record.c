#include "config/route_record.h"

#include <string.h>
#include <xxhash.h>

#include "config/address.h"
#include "config/network.h"
#include "model/text/context.h"

/* Unless a place is named: where systemd has the service keep its state, or beside its files. */
char *route_file_path(const struct config *config, const char *state_folder)
{
    struct endpoint endpoint;
    struct failure failure;

    if (config->milter.route_memory != NULL)
        return g_strdup(config->milter.route_memory);
    if (state_folder != NULL)
        return g_build_filename(state_folder, "routes", NULL);
    endpoint_parse(config->milter.socket, &endpoint, &failure);
    return g_strconcat(endpoint.tcp ? config->path : endpoint.path, ".routes", NULL);
}

uint32_t route_record_today(void)
{
    return (uint32_t)(g_get_real_time() / G_TIME_SPAN_DAY);
}

bool route_record_is_fresh(const struct route_record *record)
{
    return record->day + ROUTE_MEMORY_DAYS >= route_record_today();
}

uint64_t route_record_hash(const char *text)
{
    return XXH3_64bits(text, strlen(text));
}

uint64_t route_record_key(const struct named_map *entry, uint64_t message_id)
{
    struct address address;

    address_parse(entry->name, &address);
    return XXH3_64bits_withSeed(address.user, strlen(address.user),
                                message_id ^ route_record_hash(address.domain));
}

static const char *category_with_hash(const struct string_map *targets, uint64_t wanted)
{
    for (size_t i = 0; i < targets->count; i++) {
        if (route_record_hash(targets->pairs[i].name) == wanted)
            return targets->pairs[i].name;
    }
    return "";
}

const char *route_thread_category(const struct named_map *entry, const struct model *model,
                                  const struct text *text, route_recall *recall, const void *memory)
{
    /* The model comes first, since it knows where people have moved the mail. */
    int filed = model_thread_category(model, text);
    uint64_t category;

    if (filed != NO_CATEGORY)
        return model_category_name(model, filed);
    for (size_t i = 0; i < text->context_count; i++) {
        if (text->context[i].kind == CONTEXT_REFERENCE &&
            recall(memory, route_record_key(entry, text->context[i].key), &category))
            return category_with_hash(&entry->map, category);
    }
    return NULL;
}
