/* Loops that use every core. */
#ifndef TRAINER_BASE_PARALLEL_H
#define TRAINER_BASE_PARALLEL_H

#include <stddef.h>

/* Does items [begin, end). `worker` is below parallel_workers(), for indexing scratch memory. */
typedef void parallel_job(void *context, size_t begin, size_t end, size_t worker);

/* It never changes, even if the process is given more cores meanwhile. */
size_t parallel_workers(void);

/*
 * Runs `job` over [0, count) in pieces of `grain` items, and returns when all are done. Pieces go
 * to whichever worker is free, so results must not depend on `worker`. A job may run loops of
 * its own.
 */
void parallel_for(size_t count, size_t grain, parallel_job *job, void *context);

#endif
