/* From a command line to an exit status. */
#ifndef TRAINER_CLI_OPTIONS_H
#define TRAINER_CLI_OPTIONS_H

#include "trainer/cli/command.h"

/* `commands` ends with NULL. Returns NULL if none has that name. */
const struct command *options_find_command(const struct command *const *commands, const char *name);

/*
 * Reads the options and the configuration, and runs the command. `argv` begins with the command's
 * name, and may be reordered.
 */
bool options_run(const struct command *command, int argc, char **argv, struct failure *failure);

/* Prints the failure, or else any error in writing to stdout, and gives what main() returns. */
int options_exit_status(bool ok, struct failure *failure);

void options_print_help(const struct command *command);
void options_print_version(void);

#endif
