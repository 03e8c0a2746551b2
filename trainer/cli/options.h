/* A command line to an invocation. */
#ifndef TRAINER_CLI_OPTIONS_H
#define TRAINER_CLI_OPTIONS_H

#include "trainer/cli/command.h"

enum options_outcome {
    OPTIONS_FAILED,
    OPTIONS_RUN,
    OPTIONS_HELP,
    OPTIONS_VERSION,
};

/*
 * `argv` begins with the command's name, and may be reordered. Whatever the outcome, the caller
 * frees invocation_r->config.
 */
enum options_outcome options_parse(const struct command *command, int argc, char **argv,
                                   struct invocation *invocation_r, struct failure *failure);

void options_print_help(const struct command *command);

#endif
