#include "trainer/cli/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "trainer/archive/archive.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/tally_output.h"

struct string_list command_option_list(const struct invocation *invocation, const char *name)
{
    const struct command_option *options = invocation->command->options;

    for (size_t i = 0; i < COMMAND_OPTION_LIMIT && options[i].name != NULL; i++) {
        const GPtrArray *values = invocation->values[i];

        if (strcmp(options[i].name, name) == 0)
            return (struct string_list){(const char *const *)values->pdata, values->len};
    }
    g_assert_not_reached();
}

const char *command_option(const struct invocation *invocation, const char *name)
{
    struct string_list values = command_option_list(invocation, name);

    return values.count > 0 ? values.items[values.count - 1] : NULL;
}

const char *command_model_path(const struct invocation *invocation, struct failure *failure)
{
    const struct config *config = invocation->config;

    if (config->model == NULL)
        fail(failure, EX_USAGE, "name a model with -m, or set \"model\" in %s",
             config->path != NULL ? config->path : config_installed_path());
    return config->model;
}

static bool is_same_folder(const char *one, const char *other)
{
    g_autofree char *tidy_one = g_canonicalize_filename(one, NULL);
    g_autofree char *tidy_other = g_canonicalize_filename(other, NULL);
    struct stat a;
    struct stat b;

    return g_str_equal(tidy_one, tidy_other) || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
                                                 a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

struct model_entry *command_configured_entry(const struct invocation *invocation,
                                             struct failure *failure)
{
    struct config file = *invocation->config;
    const struct model_entry unknown = {
        .model = file.model, .archives = file.archives, .unsorted = file.unsorted};

    if (command_model_path(invocation, failure) == NULL)
        return NULL;
    file.model = invocation->configured_model;

    g_autoptr(GPtrArray) entries = config_all_models(&file);
    g_autofree struct model_entry *entry = NULL;

    for (unsigned i = 0; entry == NULL && i < entries->len; i++) {
        if (is_same_folder(((struct model_entry *)entries->pdata[i])->model, unknown.model))
            entry = g_ptr_array_steal_index(entries, i);
    }
    if (entry == NULL)
        entry = g_memdup2(&unknown, sizeof(unknown));
    if (entry->archives.count > 0)
        return g_steal_pointer(&entry);
    fail(failure, EX_USAGE,
         "no archives for %s: name them on the command line, or under `archives` in the "
         "configuration",
         unknown.model);
    return NULL;
}

struct model *command_open_model(const struct invocation *invocation, struct failure *failure)
{
    const char *path = command_model_path(invocation, failure);

    if (path == NULL)
        return NULL;
    return model_open(path, invocation->config->verdict.method, MODEL_MAPPED, failure);
}

struct model *command_open_recipients_model(const struct invocation *invocation,
                                            struct failure *failure)
{
    const char *recipient = command_option(invocation, "recipient");
    char buffer[PATH_MAX];

    if (recipient == NULL || invocation->model_given)
        return command_open_model(invocation, failure);
    const char *path = config_model_for(invocation->config, recipient, buffer);

    if (path == NULL) {
        fail(failure, EX_NOINPUT, "no model is configured for %s", recipient);
        return NULL;
    }
    *invocation->config = config_for_model(invocation->config, path);
    return model_open(path, invocation->config->verdict.method, MODEL_MAPPED, failure);
}

bool command_read_mail(const struct invocation *invocation, const struct text_settings *text,
                       mail_sink *sink, void *context, struct failure *failure)
{
    struct archive_request request = {
        .text = text,
        .sink = sink,
        .sink_context = context,
        .tally = tally_new(),
    };
    bool ok = archive_read_unlabelled((const char *const *)invocation->operands, &request, failure);

    tally_print_unreadable(request.tally, stderr);
    tally_free(&request.tally);
    return ok;
}

void command_warn(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *shown = safe_text(text);

    /* Where both go to one log, this keeps them in order. */
    fflush(stdout);
    fprintf(stderr, "mailvane: %s\n", shown);
}

void command_print_text(const char *text)
{
    g_autofree char *shown = safe_text(text);

    fputs(shown, stdout);
}

void command_print_json(json_t *value)
{
    /* Fifteen digits print 0.98 as it was meant, and not as 0.97999999999999998. */
    json_dumpf(value, stdout, JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(value);
}
