/* From a command line to an exit status. */
#ifndef TRAINER_CLI_COMMAND_LINE_H
#define TRAINER_CLI_COMMAND_LINE_H

#include "trainer/cli/command.h"

/* `commands` ends with NULL. Returns NULL if none has that name. */
const struct command *command_line_find(const struct command *const *commands, const char *name);

/*
 * Reads the options and the configuration, and runs the command. `argv` begins with the command's
 * name, and may be reordered.
 */
bool command_line_run(const struct command *command, int argc, char **argv,
                      struct failure *failure);

/* Prints the failure, or else any error in writing to stdout, and gives what main() returns. */
int command_line_exit_status(bool ok, struct failure *failure);

void command_line_print_help(const struct command *command);
void command_line_print_version(void);

#endif
