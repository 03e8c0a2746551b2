#include "config/config.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "config/document.h"
#include "config/mail_settings.h"
#include "config/reader.h"
#include "config/template.h"

static const double DEFAULT_MIN_CONFIDENCE = 0.75;

static bool parse_method(const char *text, void *field, struct failure *failure)
{
    return method_parse(text, field) ||
           fail(failure, EX_CONFIG, "expected one of combined, imcm, sr, nb, not \"%s\"", text);
}

#define VERDICT_KEY(field, key_type)                                                      \
    .name = #field, .type = (key_type), .offset = offsetof(struct config, verdict.field), \
    .size = sizeof(((struct config *)NULL)->verdict.field)

const struct config_key config_keys[] = {
    {CONFIG_KEY(config, model, KEY_PATH)},
    {CONFIG_KEY(config, archives, KEY_ARCHIVES)},
    {CONFIG_KEY(config, unsorted, KEY_ARCHIVES)},
    {VERDICT_KEY(method, KEY_CUSTOM), .parse = parse_method},
    {VERDICT_KEY(min_confidence, KEY_SHARE)},
    {VERDICT_KEY(precision, KEY_SHARE)},
    {CONFIG_KEY(config, models, KEY_ENTRIES), .keys = model_entry_keys,
     .entry_size = sizeof(struct model_entry), .validate = model_entry_validate},
    {CONFIG_KEY(config, model_template, KEY_PATH), .check = template_check},
    {CONFIG_KEY(config, archives_template, KEY_PATH), .check = template_check},
    {CONFIG_KEY(config, template, KEY_SECTION), .keys = template_keys},
    {CONFIG_KEY(config, text, KEY_SECTION), .keys = text_keys},
    {CONFIG_KEY(config, headers, KEY_SECTION), .keys = tag_keys},
    {CONFIG_KEY(config, categories, KEY_SECTION), .keys = category_keys},
    {CONFIG_KEY(config, training, KEY_SECTION), .keys = training_keys},
    {CONFIG_KEY(config, fit, KEY_SECTION), .keys = fit_keys},
    {CONFIG_KEY(config, milter, KEY_SECTION), .keys = milter_keys},
    {0},
};

static bool validate(const void *settings, struct failure *failure)
{
    const struct config *config = settings;

    if (config->archives_template != NULL &&
        (config->model_template == NULL ||
         !template_same_placeholders(config->archives_template, config->model_template)))
        return fail(failure, EX_CONFIG,
                    "archives_template needs a model_template with the same placeholders");
    return mail_settings_agree(&config->text, &config->headers, failure);
}

struct config *config_new(void)
{
    const struct config defaults = {
        .verdict = {.method = METHOD_COMBINED, .min_confidence = DEFAULT_MIN_CONFIDENCE},
        .text = TEXT_SETTINGS_DEFAULT,
        .headers = TAG_SETTINGS_DEFAULT,
        .training = training_defaults,
        .fit = fit_defaults,
        .milter = milter_defaults,
        .memory = g_ptr_array_new_with_free_func(g_free),
    };

    return g_memdup2(&defaults, sizeof(defaults));
}

struct config *config_parse(const char *path, const char *bytes, size_t length,
                            struct failure *failure)
{
    static const struct config_key top = {
        .type = KEY_SECTION, .keys = config_keys, .validate = validate};
    yaml_document_t document;

    if (!document_parse(path, bytes, length, &document, failure))
        return NULL;
    struct config *config = config_new();
    char *kept_path = g_strdup(path);

    g_ptr_array_add(config->memory, kept_path);
    config->path = kept_path;
    if (!reader_fill(path, &document, &top, config, config->memory, failure))
        config_free(&config);
    else
        text_settings_ignore(&config->text, config->categories.header);
    yaml_document_delete(&document);
    return config;
}

static struct config *refuse_file(const char *path, int error, struct failure *failure)
{
    fail(failure, error == EACCES ? EX_NOPERM : EX_NOINPUT, "cannot read the configuration %s: %s",
         path, g_strerror(error));
    return NULL;
}

struct config *config_load(const char *path, struct failure *failure)
{
    if (path == NULL) {
        path = config_installed_path();
        if (access(path, F_OK) != 0 && errno == ENOENT)
            return config_new();
    }
    FILE *file = fopen(path, "re");

    if (file == NULL)
        return refuse_file(path, errno, failure);
    /* One byte over is enough to refuse a file, or a device, of any size. */
    g_autofree char *bytes = g_malloc(DOCUMENT_SIZE_LIMIT + 1);
    size_t length = fread(bytes, 1, DOCUMENT_SIZE_LIMIT + 1, file);
    int error = ferror(file) ? errno : 0;

    fclose(file);
    if (error != 0)
        return refuse_file(path, error, failure);
    return config_parse(path, bytes, length, failure);
}

void config_free(struct config **config)
{
    if (*config == NULL)
        return;
    g_ptr_array_unref((*config)->memory);
    g_free(*config);
    *config = NULL;
}

const char *config_installed_path(void)
{
    return MAILVANE_SYSCONFDIR "/mailvane/mailvane.yaml";
}
