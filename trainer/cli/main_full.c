/* mailvane-full: the program with every command, which `mailvane` runs for those that it lacks. */
#include <stdio.h>
#include <string.h>

#include "trainer/cli/command_line.h"

/* In the order of the help. */
static const struct command *const commands[] = {
    &cmd_train,   &cmd_classify, &cmd_eval, &cmd_report,   &cmd_explain, &cmd_filter, &cmd_terms,
    &cmd_related, &cmd_suggest,  &cmd_info, &cmd_rollback, &cmd_check,   NULL,
};

static void print_commands(FILE *stream)
{
    fputs("Usage: mailvane COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Learns topics from folders of mail, and sorts new mail by them.\n\nCommands:\n",
          stream);
    for (size_t i = 0; commands[i] != NULL; i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs(
        "\n\"mailvane COMMAND --help\" describes one; \"mailvane --version\" shows the version.\n",
        stream);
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
    const struct command *command = command_line_find(commands, argv[1]);
    const struct command *topic = argc > 2 ? command_line_find(commands, argv[2]) : NULL;

    if (command != NULL)
        return command_line_run(command, argc - 1, argv + 1, failure);
    if (strcmp(argv[1], "--version") == 0)
        command_line_print_version();
    else if (!is_help(argv[1]))
        return fail(failure, EX_USAGE,
                    "expected a command first, not \"%s\"; try \"mailvane --help\"", argv[1]);
    else if (topic != NULL)
        command_line_print_help(topic);
    else
        print_commands(stdout);
    return true;
}

int main(int argc, char **argv)
{
    struct failure failure = {.status = EX_SOFTWARE};
    bool ok = run(argc, argv, &failure);

    return command_line_exit_status(ok, &failure);
}
