/*
 * The file that an output option names. A shell pattern or a forgotten value easily puts a mailbox
 * in its place, so we replace only what we wrote ourselves.
 */
#ifndef TRAINER_CLI_OUTPUT_FILE_H
#define TRAINER_CLI_OUTPUT_FILE_H

#include <glib.h>

#include "model/base/failure.h"

struct output_format {
    const char *signature; /* how every such file begins, in every release */
    const char *suffix;    /* an empty file may be filled if its name ends so */
};

/* Gives at once the refusal that writing would give after the work. It changes nothing. */
bool output_file_check(const char *path, const struct output_format *format,
                       struct failure *failure);

/*
 * Writes to a new file, to one of this format and this user, to a pipe or to standard output, and
 * refuses anything else with EX_CANTCREAT. A file is left readable by its owner alone.
 */
bool output_file_write(const char *path, const struct output_format *format, const GString *text,
                       struct failure *failure);

#endif
