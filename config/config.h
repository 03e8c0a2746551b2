/* The configuration: defaults, overridden by a YAML file. docs/configuration.md lists the keys. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "config/key.h"
#include "config/milter_settings.h"
#include "config/models.h"
#include "config/training_settings.h"
#include "model/score/verdict.h"
#include "model/tag/tag.h"
#include "model/text/text.h"

/* What config_for_model() overrides, as it was, so that its result can serve for another model. */
struct general_settings {
    bool saved;
    struct verdict_settings verdict;
    struct text_settings text;
    struct category_settings categories;
    enum inbox_use inbox;
};

/* A program may point any field at its own options. Unset strings are NULL. */
struct config {
    const char *path; /* the file that was read */

    const char *model;
    struct string_list archives; /* as on the command line: PATH or NAME=PATH */
    struct string_list unsorted;
    struct entry_list models; /* of struct model_entry */
    const char *model_template;
    const char *archives_template;
    struct template_settings template;

    struct verdict_settings verdict; /* the top-level method, min_confidence and precision */
    bool threshold_given;            /* by an option, which outranks a model's own */
    struct text_settings text;
    struct tag_settings headers;
    struct category_settings categories;
    struct training_settings training;
    struct fit_settings fit;
    struct milter_settings milter;

    struct general_settings general;
    GPtrArray *memory; /* all that the reader allocated */
};

extern const struct config_key config_keys[];

/* The defaults alone. */
struct config *config_new(void);

/*
 * Reads a file over the defaults. A NULL path means the installed file, or the defaults where
 * there is none. On failure returns NULL: EX_NOINPUT, EX_NOPERM, or EX_CONFIG with the line.
 * Paths in the result are absolute.
 */
struct config *config_load(const char *path, struct failure *failure);

/* The same for bytes in memory, as if they were the file at `path`. */
struct config *config_parse(const char *path, const char *bytes, size_t length,
                            struct failure *failure);
void config_free(struct config **config);

const char *config_installed_path(void);

#endif
