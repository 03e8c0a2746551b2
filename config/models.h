/* Which model serves which recipient: the `models`, `model_template` and `model` keys. */
#ifndef CONFIG_MODELS_H
#define CONFIG_MODELS_H

#include <glib.h>
#include <limits.h>

#include "config/overrides.h"

struct config;

/* One model and what it is trained on. */
struct model_entry {
    struct string_list recipients; /* see address_match() */
    const char *model;
    struct string_list archives; /* as on the command line: PATH or NAME=PATH */
    struct string_list unsorted; /* mail without labels */
    const char *user;            /* who reads the archives; may be NULL */
    struct overrides overrides;  /* see config_for_model() */
};

/* For the models that `model_template` gives. */
struct template_settings {
    struct string_list exclude; /* USER, USER@DOMAIN or @DOMAIN, which may hold * and ? */
    struct overrides overrides;
};

/* All that it reads: the archives, and then the unsorted mail. */
static inline size_t model_entry_source_count(const struct model_entry *entry)
{
    return entry->archives.count + entry->unsorted.count;
}

static inline const char *model_entry_source(const struct model_entry *entry, size_t i)
{
    return i < entry->archives.count ? entry->archives.items[i]
                                     : entry->unsorted.items[i - entry->archives.count];
}

extern const struct config_key model_entry_keys[];
extern const struct config_key template_keys[];

bool model_entry_validate(const void *entry, struct failure *failure);

/*
 * The model folder for an envelope recipient: the closest match in `models`, or else what
 * `model_template` gives if that folder exists, or else `model`. Returns NULL if there is none or
 * the template leaves the user out, and otherwise `buffer` or a string of the configuration.
 * Allocates nothing; any thread may call.
 */
const char *config_model_for(const struct config *config, const char *recipient,
                             char buffer[PATH_MAX]);

/* The same without the disk: if this is `buffer` and no such folder exists, it is `model`. */
const char *config_model_candidate(const struct config *config, const char *recipient,
                                   char buffer[PATH_MAX]);

/*
 * The configuration as it holds for the model in that absolute folder, which may be NULL: with what
 * the template and `models` set for it. The result borrows from `config`, or may replace it.
 * Allocates nothing and never touches the disk; any thread may call.
 */
struct config config_for_model(const struct config *config, const char *model);

/*
 * Every configured model, once, as struct model_entry pointers: `model`, the `models`, and one for
 * each archive that fits `archives_template` or, without that key, each folder that fits
 * `model_template`. Archives may be empty. The caller unrefs the array before freeing `config`.
 */
GPtrArray *config_all_models(const struct config *config);

#endif
