/* Copies a stored message, putting our headers in and leaving forged ones out. */
#ifndef TRAINER_CLI_REWRITE_H
#define TRAINER_CLI_REWRITE_H

#include <stdio.h>

#include "model/tag/tag.h"
#include "trainer/cli/spool.h"

/*
 * Replays the spool into `output`, in constant memory and without allocating for the message. With
 * a NULL verdict nothing is added. Errors stay in the spool and the stream.
 */
void rewrite_message(struct spool *spool, const struct tag_settings *settings,
                     const struct model *model, const struct verdict *verdict, FILE *output);

#endif
