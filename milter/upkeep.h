/*
 * The milter's dealings with its files: the configuration, new models and the metrics. A thread of
 * its own sees to them, so that a disk that hangs keeps neither mail nor a signal waiting.
 */
#ifndef MILTER_UPKEEP_H
#define MILTER_UPKEEP_H

#include "milter/arguments.h"

/* Takes the first configuration, and puts it in force. `arguments` must last. */
bool upkeep_start(const struct arguments *arguments, struct config *config,
                  struct failure *failure);

/* Returns at once. The log tells the outcome. */
void upkeep_reload(void);

/* Has the files written a last time, and waits briefly for that. */
void upkeep_stop(void);

#endif
