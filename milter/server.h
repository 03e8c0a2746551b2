/* The milter's life: start, watch the models, reload on a signal, and stop. */
#ifndef MILTER_SERVER_H
#define MILTER_SERVER_H

#include "milter/options.h"

/* Returns once told to stop, with libmilter's threads still running: the caller should exit. */
bool server_run(const struct options *options, struct failure *failure);

#endif
