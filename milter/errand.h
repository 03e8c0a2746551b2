/*
 * Work on threads of its own. A disk that has gone away holds a thread for ever, so whatever reads
 * or writes a file is sent on an errand, and only waited for so long.
 */
#ifndef MILTER_ERRAND_H
#define MILTER_ERRAND_H

#include <stddef.h>
#include <time.h>

#include "model/base/failure.h"

/* Starts a thread that nobody waits for. */
bool thread_start(void *(*run)(void *), void *argument, struct failure *failure);

/* For pthread_cond_clockwait() on CLOCK_MONOTONIC. */
struct timespec deadline_in(int milliseconds);

struct errand {
    void (*run)(void *data);
    void (*discard)(void *data); /* frees what `run` left for a caller who has gone; may be NULL */
    size_t size;                 /* of the data */
    int patience;                /* milliseconds */
};

/*
 * Runs an errand on a copy of `data`, and copies that back. Returns false if it was not done in
 * time. If it has a `path`, and an errand on that path or on very many others is overdue, it is not
 * even begun.
 */
bool errand_run(const struct errand *errand, const char *path, void *data);

#endif
