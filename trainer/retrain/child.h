/*
 * A job in a process of its own. It may send its parent any number of items, and then succeeds
 * or fails. The parent does not trust what it is sent.
 */
#ifndef TRAINER_RETRAIN_CHILD_H
#define TRAINER_RETRAIN_CHILD_H

#include <glib.h>
#include <stdio.h>
#include <sys/types.h>

#include "config/account.h"

enum {
    NO_TIME_LIMIT = 0
};

struct child {
    pid_t pid;
    pid_t parent; /* its other children may receive from this one, but cannot end it */
    int fd;
    FILE *pipe;          /* reads `fd` */
    unsigned time_limit; /* seconds */
    gint64 waited;       /* microseconds */
    bool items_ended;
};

typedef bool child_job(void *context, FILE *parent, struct failure *failure);

/*
 * The caller must have no other threads. The job is killed once it has kept the parent waiting for
 * `time_limit` seconds in all, or when the parent dies. After success, finish or abandon the child,
 * and do not move the struct until then.
 */
bool child_start(struct child *child_r, child_job *job, void *context, unsigned time_limit,
                 struct failure *failure);

/* For a job: closes all that it inherited, but for the standard streams. */
void child_close_files(FILE *parent);
/* For a job: gives up root. If memory runs out, the largest such job is what the kernel kills. */
bool child_become(const struct account *account, struct failure *failure);

/* An item has from 1 byte to 16 MiB. */
void child_send(FILE *parent, const void *item, size_t size);

/* The next item, which the caller unrefs, or NULL after the last. */
GBytes *child_receive(struct child *child);
/* Copies the next item, if there is one and it has just that size. */
bool child_receive_struct(struct child *child, void *item_r, size_t size);

/* Sends an item, and waits for the parent's answer. Exits if none comes. */
void child_ask(FILE *parent, const void *item, size_t size, void *answer_r, size_t answer_size);
void child_answer(struct child *child, const void *answer, size_t size);

/* Waits for the job to end, and gives its outcome. */
bool child_finish(struct child *child, struct failure *failure);

/* Kills the job. Does nothing once it has finished. */
void child_abandon(struct child *child);

#endif
