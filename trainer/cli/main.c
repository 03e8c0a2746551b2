/* The `mailvane` program: finds the command, runs it, and turns its failure into an exit code. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "trainer/cli/options.h"

static const struct command *const commands[] = {
    &cmd_train, &cmd_classify, &cmd_eval, &cmd_explain,  &cmd_filter,
    &cmd_terms, &cmd_related,  &cmd_info, &cmd_rollback, &cmd_check,
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    }
    return NULL;
}

static void print_commands(FILE *stream)
{
    fputs("Usage: mailvane COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Learns topics from folders of mail, and sorts new mail by them.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n\"mailvane COMMAND --help\" describes one; \"mailvane --version\" shows the version.\n",
        stream);
}

static void print_version(void)
{
    puts("mailvane " MAILVANE_VERSION);
}

static bool run_command(const struct command *command, int argc, char **argv,
                        struct failure *failure)
{
    struct invocation invocation;
    bool ok = true;

    switch (options_parse(command, argc, argv, &invocation, failure)) {
    case OPTIONS_FAILED:
        ok = command->rescue != NULL && command->rescue(&invocation, failure);
        break;
    case OPTIONS_RUN:
        ok = command->run(&invocation, failure);
        break;
    case OPTIONS_HELP:
        options_print_help(command);
        break;
    case OPTIONS_VERSION:
        print_version();
        break;
    }
    config_free(&invocation.config);
    return ok;
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static bool run(int argc, char **argv, struct failure *failure)
{
    if (argc < 2) {
        print_commands(stderr);
        return fail(failure, EX_USAGE, "%s", "");
    }
    const struct command *command = find_command(argv[1]);

    if (command != NULL)
        return run_command(command, argc - 1, argv + 1, failure);
    if (strcmp(argv[1], "--version") == 0)
        print_version();
    else if (!is_help(argv[1]))
        return fail(failure, EX_USAGE,
                    "expected a command first, not \"%s\"; try \"mailvane --help\"", argv[1]);
    else if (argc > 2 && find_command(argv[2]) != NULL)
        options_print_help(find_command(argv[2]));
    else
        print_commands(stdout);
    return true;
}

static bool finish_output(struct failure *failure)
{
    if (fflush(stdout) != 0)
        return fail(failure, EX_IOERR, "cannot write the output: %s", g_strerror(errno));
    return !ferror(stdout) || fail(failure, EX_IOERR, "cannot write the output");
}

int main(int argc, char **argv)
{
    struct failure failure = {.status = EX_SOFTWARE};

    if (run(argc, argv, &failure) && finish_output(&failure))
        return EX_OK;
    if (failure.text[0] != '\0')
        command_warn("%s", failure.text);
    return failure.status;
}
