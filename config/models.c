#include "config/models.h"

#include <fnmatch.h>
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
    OVERRIDE_KEYS(model_entry),
    {0},
};

const struct config_key template_keys[] = {
    {CONFIG_KEY(template_settings, exclude, KEY_LIST)},
    OVERRIDE_KEYS(template_settings),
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

/* Without {domain}, one model serves a user in every domain, so a pattern's domain cannot count. */
static bool is_left_out(const struct config *config, const struct address *address)
{
    struct address pattern;

    for (size_t i = 0; i < config->template.exclude.count; i++) {
        if (!address_parse(config->template.exclude.items[i], &pattern))
            continue;

        bool any_user = pattern.user[0] == '\0';
        bool any_domain = !any_user && (pattern.domain[0] == '\0' ||
                                        !template_has_domain(config->model_template));

        if ((any_user || fnmatch(pattern.user, address->user, 0) == 0) &&
            (any_domain || fnmatch(pattern.domain, address->domain, 0) == 0))
            return true;
    }
    return false;
}

const char *config_model_candidate(const struct config *config, const char *recipient,
                                   char buffer[PATH_MAX])
{
    struct address address;

    if (!address_parse(recipient, &address))
        return config->model;
    const char *listed = listed_model(config, &address);

    if (listed != NULL)
        return listed;
    if (config->model_template == NULL ||
        !template_expand(config->model_template, &address, buffer))
        return config->model;
    return is_left_out(config, &address) ? NULL : buffer;
}

const char *config_model_for(const struct config *config, const char *recipient,
                             char buffer[PATH_MAX])
{
    const char *model = config_model_candidate(config, recipient, buffer);

    return model != NULL && model == buffer && access(model, F_OK) != 0 ? config->model : model;
}

struct config config_for_model(const struct config *config, const char *model)
{
    const struct model_entry *entries = config->models.entries;
    struct config own = *config;

    if (own.general.saved) {
        own.verdict = own.general.verdict;
        own.text = own.general.text;
        own.categories = own.general.categories;
        own.training.inbox = own.general.inbox;
    }
    own.general =
        (struct general_settings){true, own.verdict, own.text, own.categories, own.training.inbox};
    if (model == NULL)
        return own;
    if (config->model_template != NULL && template_fits(config->model_template, model))
        overrides_apply(&config->template.overrides, &own);
    /* Where entries share a model, the first has the last word. */
    for (size_t i = config->models.count; i-- > 0;) {
        if (strcmp(entries[i].model, model) == 0)
            overrides_apply(&entries[i].overrides, &own);
    }
    return own;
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

static bool has_folder(const char *path, const char *name)
{
    g_autofree char *folder = g_build_filename(path, name, NULL);

    return g_file_test(folder, G_FILE_TEST_IS_DIR);
}

/* The name of the Maildir in a home folder. NULL if it has none, or is itself one. */
static const char *maildir_in(const char *home)
{
    static const char *const names[] = {"Maildir", "maildir", ".maildir", "mail"};

    if (has_folder(home, "cur"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(home, names[i], NULL);

        if (has_folder(path, "cur"))
            return names[i];
    }
    return NULL;
}

/* Where most matches are homes, the rest are homes without mail, and their files are no topics. */
static void descend_to_maildirs(GPtrArray *matches)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    size_t homes = 0;

    for (size_t i = 0; i < matches->len; i++) {
        struct template_match *match = matches->pdata[i];
        const char *name = maildir_in(match->path);

        if (name != NULL) {
            g_strlcat(match->path, "/", sizeof(match->path));
            g_strlcat(match->path, name, sizeof(match->path));
            homes++;
        } else if (!has_folder(match->path, "cur")) {
            g_ptr_array_add(others, match);
        }
    }
    for (size_t i = 0; homes >= others->len && i < others->len; i++)
        g_ptr_array_remove(matches, others->pdata[i]);
}

static void add_templated(const struct config *config, GPtrArray *all, GHashTable *by_model)
{
    const char *archives = config->archives_template;
    g_autoptr(GPtrArray) matches =
        template_matches(archives != NULL ? archives : config->model_template);

    if (archives != NULL)
        descend_to_maildirs(matches);
    for (size_t i = 0; i < matches->len; i++) {
        const struct template_match *match = matches->pdata[i];
        char model[PATH_MAX];

        if (!is_left_out(config, &match->address) &&
            template_expand(config->model_template, &match->address, model))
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
