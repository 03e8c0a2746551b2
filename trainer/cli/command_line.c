#include "trainer/cli/command_line.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "config/key_search.h"

enum common_option {
    COMMON_MODEL,
    COMMON_CONFIG,
    COMMON_JSON,
    COMMON_METHOD,
    COMMON_MIN_CONFIDENCE,
    COMMON_PRECISION,
    COMMON_HELP,
    COMMON_VERSION,
    COMMON_COUNT,
};

enum {
    /* getopt_long() returns this plus a slot: a common_option, or the command's own after them. */
    FIRST_SLOT = 256,
    SLOT_COUNT = COMMON_COUNT + COMMAND_OPTION_LIMIT,
    HELP_COLUMN = 26,
};

static const struct {
    struct command_option option;
    char letter;
    unsigned needs; /* enum shared_option */
} common[COMMON_COUNT] = {
    [COMMON_MODEL] = {{"model", "MODEL", "the model's folder"}, 'm', OPTION_MODEL},
    [COMMON_CONFIG] = {{"config", "FILE", "the configuration; options override it"}, 'c', 0},
    [COMMON_JSON] = {{"json", NULL, "print JSON"}, 0, OPTION_JSON},
    [COMMON_METHOD] = {{"method", "NAME", "combined (the default), imcm, sr or nb"},
                       0,
                       OPTION_VERDICT},
    [COMMON_MIN_CONFIDENCE] = {{"min-confidence", "SHARE", "below this, mail is unsure"},
                               0,
                               OPTION_VERDICT},
    [COMMON_PRECISION] = {{"precision", "SHARE", "aim for this share of right tags, such as 98%"},
                          0,
                          OPTION_VERDICT},
    [COMMON_HELP] = {{"help", NULL, "show this help"}, 'h', 0},
    [COMMON_VERSION] = {{"version", NULL, "show the version"}, 0, 0},
};

/* NULL where the command has no such option. */
static const struct command_option *option_in_slot(const struct command *command, int slot)
{
    if (slot < COMMON_COUNT)
        return (common[slot].needs & ~command->shared) == 0 ? &common[slot].option : NULL;
    const struct command_option *own = &command->options[slot - COMMON_COUNT];

    return own->name != NULL ? own : NULL;
}

static int slot_of(const struct command *command, int code)
{
    for (int slot = 0; slot < COMMON_COUNT; slot++) {
        if (common[slot].letter == code && option_in_slot(command, slot) != NULL)
            return slot;
    }
    return code - FIRST_SLOT;
}

static bool refuse(const struct command *command, const char *problem, const char *culprit,
                   struct failure *failure)
{
    return fail(failure, EX_USAGE, "%s %s; try \"mailvane %s --help\"", problem, culprit,
                command->name);
}

static bool refuse_option(const struct command *command, int code, const char *argument,
                          struct failure *failure)
{
    int letter = code == '?' ? optopt : code;
    const char short_form[] = {'-', (char)letter, '\0'};

    if (code == ':')
        return refuse(command, "a value must follow", argument, failure);
    if (letter >= FIRST_SLOT)
        return refuse(command, "no value is allowed in", argument, failure);
    return refuse(command, "unknown option", letter != 0 ? short_form : argument, failure);
}

static bool collect(struct invocation *invocation, int argc, char **argv,
                    const char *values_r[COMMON_COUNT], struct failure *failure)
{
    const struct command *command = invocation->command;
    struct option table[SLOT_COUNT + 1] = {0};
    size_t count = 0;
    bool ok = true;
    int code;

    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct command_option *option = option_in_slot(command, slot);

        if (option != NULL)
            table[count++] =
                (struct option){option->name, option->value != NULL, NULL, FIRST_SLOT + slot};
    }
    /* It reads on after a mistake, since rescue() heeds the other options. */
    while ((code = getopt_long(argc, argv, ":m:c:h", table, NULL)) != -1) {
        int slot = slot_of(command, code);

        if (slot < 0)
            ok = ok && refuse_option(command, code, argv[optind - 1], failure);
        else if (optarg != NULL && *optarg == '\0')
            ok = ok && fail(failure, EX_USAGE, "the value of --%s is empty",
                            option_in_slot(command, slot)->name);
        else if (slot < COMMON_COUNT)
            values_r[slot] = optarg != NULL ? optarg : "";
        else
            g_ptr_array_add(invocation->values[slot - COMMON_COUNT], optarg != NULL ? optarg : "");
    }
    return ok;
}

static bool check_operands(const struct invocation *invocation, struct failure *failure)
{
    const struct command *command = invocation->command;

    if (invocation->operand_count < (size_t)command->min_operands)
        return refuse(command, "expected", command->operands, failure);
    if (command->max_operands != ANY_NUMBER &&
        invocation->operand_count > (size_t)command->max_operands)
        return refuse(command, "unexpected argument", invocation->operands[command->max_operands],
                      failure);
    return true;
}

/* A command line that is complete in itself means the same on every machine. */
static bool wants_installed(const struct invocation *invocation)
{
    enum installed_config rule = invocation->command->installed;

    return rule == INSTALLED_ALWAYS || !invocation->model_given ||
           (rule == INSTALLED_WITHOUT_OPERANDS && invocation->operand_count == 0);
}

static bool override_verdict(struct config *config, const char *const *values,
                             struct failure *failure)
{
    config->threshold_given =
        values[COMMON_MIN_CONFIDENCE] != NULL || values[COMMON_PRECISION] != NULL;
    /* A precision would otherwise outrank the option. */
    if (values[COMMON_MIN_CONFIDENCE] != NULL)
        config->verdict.precision = 0;
    for (int slot = COMMON_METHOD; slot <= COMMON_PRECISION; slot++) {
        const char *name = common[slot].option.name;
        const struct config_key *key = key_find(config_keys, name);
        struct failure why;

        if (values[slot] != NULL &&
            !config_key_parse(key, values[slot], (char *)config + key->offset, &why))
            return fail(failure, EX_USAGE, "--%s: %s", name, why.text);
    }
    return true;
}

static bool configure(struct invocation *invocation, const char *const *values,
                      struct failure *failure)
{
    const char *path = values[COMMON_CONFIG];

    invocation->config =
        path != NULL || wants_installed(invocation) ? config_load(path, failure) : config_new();
    if (invocation->config == NULL)
        return false;
    invocation->configured_model = invocation->config->model;
    if (invocation->model_given)
        invocation->config->model = values[COMMON_MODEL];
    if (!override_verdict(invocation->config, values, failure))
        return false;

    const char *model = invocation->config->model;
    g_autofree char *folder = model != NULL ? g_canonicalize_filename(model, NULL) : NULL;

    *invocation->config = config_for_model(invocation->config, folder);
    return true;
}

static bool prepare(struct invocation *invocation, int argc, char **argv, const char *const *values,
                    struct failure *failure)
{
    invocation->model_given = values[COMMON_MODEL] != NULL;
    invocation->json = values[COMMON_JSON] != NULL;
    invocation->operands = argv + optind;
    invocation->operand_count = (size_t)(argc - optind);
    return check_operands(invocation, failure) && configure(invocation, values, failure);
}

const struct command *command_line_find(const struct command *const *commands, const char *name)
{
    while (*commands != NULL && strcmp((*commands)->name, name) != 0)
        commands++;
    return *commands;
}

bool command_line_run(const struct command *command, int argc, char **argv, struct failure *failure)
{
    const char *values[COMMON_COUNT] = {0};
    struct invocation invocation = {.command = command};
    bool ok;

    for (size_t i = 0; i < COMMAND_OPTION_LIMIT; i++)
        invocation.values[i] = g_ptr_array_new();
    ok = collect(&invocation, argc, argv, values, failure);
    if (ok && values[COMMON_HELP] != NULL)
        command_line_print_help(command);
    else if (ok && values[COMMON_VERSION] != NULL)
        command_line_print_version();
    else if (ok && prepare(&invocation, argc, argv, values, failure))
        ok = command->run(&invocation, failure);
    else
        ok = command->rescue != NULL && command->rescue(&invocation, failure);
    config_free(&invocation.config);
    for (size_t i = 0; i < COMMAND_OPTION_LIMIT; i++)
        g_ptr_array_unref(invocation.values[i]);
    return ok;
}

static bool finish_output(struct failure *failure)
{
    if (fflush(stdout) != 0)
        return fail(failure, EX_IOERR, "cannot write the output: %s", g_strerror(errno));
    return !ferror(stdout) || fail(failure, EX_IOERR, "cannot write the output");
}

int command_line_exit_status(bool ok, struct failure *failure)
{
    if (ok && finish_output(failure))
        return EX_OK;
    if (failure->text[0] != '\0')
        command_warn("%s", failure->text);
    return failure->status;
}

static void print_options(const struct command *command, int first, int end)
{
    for (int slot = first; slot < end; slot++) {
        const struct command_option *option = option_in_slot(command, slot);

        if (option == NULL)
            continue;
        if (slot < COMMON_COUNT && common[slot].letter != 0)
            printf("  -%c, ", common[slot].letter);
        else
            printf("      ");
        int width = printf("--%s %s", option->name, option->value != NULL ? option->value : "");

        printf("%*s%s\n", MAX(HELP_COLUMN - width, 1), "", option->help);
    }
}

void command_line_print_help(const struct command *command)
{
    printf("Usage: mailvane %s [OPTION...]%s%s\n\n%s\nOptions:\n", command->name,
           command->operands != NULL ? " " : "", command->operands != NULL ? command->operands : "",
           command->description);
    print_options(command, 0, COMMON_HELP);
    print_options(command, COMMON_COUNT, SLOT_COUNT);
    print_options(command, COMMON_HELP, COMMON_COUNT);
}

void command_line_print_version(void)
{
    puts("mailvane " MAILVANE_VERSION);
}
