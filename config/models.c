#include "config/models.h"

#include <string.h>
#include <unistd.h>

#include "config/config.h"
#include "config/template.h"

const struct config_key model_entry_keys[] = {
    {CONFIG_KEY(model_entry, recipients, KEY_LIST), .check = address_check_pattern},
    {CONFIG_KEY(model_entry, model, KEY_PATH)},
    {CONFIG_KEY(model_entry, archives, KEY_ARCHIVES)},
    {CONFIG_KEY(model_entry, unsorted, KEY_ARCHIVES)},
    {CONFIG_KEY(model_entry, user, KEY_STRING)},
    {0},
};

bool model_entry_validate(const void *entry, struct failure *failure)
{
    const struct model_entry *model = entry;

    if (model->model == NULL)
        return fail(failure, EX_CONFIG, "this entry needs a \"model\"");
    if (model->recipients.count == 0)
        return fail(failure, EX_CONFIG, "this entry needs \"recipients\"");
    return true;
}

static const char *listed_model(const struct config *config, const struct address *address)
{
    const struct model_entry *entries = config->models.entries;
    enum address_match closest = ADDRESS_NO_MATCH;
    const char *model = NULL;

    for (size_t i = 0; i < config->models.count && closest != ADDRESS_SAME_MAILBOX; i++) {
        enum address_match match = address_match_list(address, &entries[i].recipients);

        if (match > closest) {
            closest = match;
            model = entries[i].model;
        }
    }
    return model;
}

const char *config_model_for(const struct config *config, const char *recipient,
                             char buffer[PATH_MAX])
{
    struct address address;

    if (!address_parse(recipient, &address))
        return config->model;
    const char *listed = listed_model(config, &address);

    if (listed != NULL)
        return listed;
    if (config->model_template != NULL &&
        template_expand(config->model_template, &address, buffer) && access(buffer, F_OK) == 0)
        return buffer;
    return config->model;
}

/* An entry that owns what it points at, in one block. */
struct found_entry {
    struct model_entry entry;
    const char *archives[2];
    char paths[];
};

static struct model_entry *found_entry_new(const char *model, const char *archive)
{
    size_t size = strlen(model) + 1 + (archive == NULL ? 0 : strlen(archive) + 1);
    struct found_entry *found = g_malloc0(sizeof(*found) + size);
    char *rest = g_stpcpy(found->paths, model) + 1;

    found->entry.model = found->paths;
    if (archive != NULL) {
        g_stpcpy(rest, archive);
        found->archives[0] = rest;
        found->entry.archives = (struct string_list){found->archives, 1};
    }
    return &found->entry;
}

/* Takes `entry`. Of entries that share a model, the first with archives says how to train it. */
static void add_once(GPtrArray *all, GHashTable *by_model, struct model_entry *entry)
{
    struct model_entry *earlier = g_hash_table_lookup(by_model, entry->model);

    if (earlier != NULL && (earlier->archives.count > 0 || entry->archives.count == 0)) {
        g_free(entry);
        return;
    }
    g_hash_table_replace(by_model, (char *)entry->model, entry);
    if (earlier != NULL)
        g_ptr_array_remove(all, earlier);
    g_ptr_array_add(all, entry);
}

static void add_templated(const struct config *config, GPtrArray *all, GHashTable *by_model)
{
    const char *archives = config->archives_template;
    g_autoptr(GPtrArray) matches =
        template_matches(archives != NULL ? archives : config->model_template);

    for (size_t i = 0; i < matches->len; i++) {
        const struct template_match *match = matches->pdata[i];
        char model[PATH_MAX];

        if (template_expand(config->model_template, &match->address, model))
            add_once(all, by_model, found_entry_new(model, archives != NULL ? match->path : NULL));
    }
}

GPtrArray *config_all_models(const struct config *config)
{
    const struct model_entry main_entry = {
        .model = config->model, .archives = config->archives, .unsorted = config->unsorted};
    const struct model_entry *entries = config->models.entries;
    g_autoptr(GHashTable) by_model = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *all = g_ptr_array_new_with_free_func(g_free);

    if (config->model != NULL)
        add_once(all, by_model, g_memdup2(&main_entry, sizeof(main_entry)));
    for (size_t i = 0; i < config->models.count; i++)
        add_once(all, by_model, g_memdup2(&entries[i], sizeof(entries[i])));
    if (config->model_template != NULL)
        add_templated(config, all, by_model);
    return all;
}
