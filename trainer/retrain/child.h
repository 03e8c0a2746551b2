/*
 * A job in a process of its own. It may send its parent any number of items, and then succeeds
 * or fails. The parent does not trust what it is sent.
 */
#ifndef TRAINER_RETRAIN_CHILD_H
#define TRAINER_RETRAIN_CHILD_H

#include <glib.h>
#include <stdio.h>
#include <sys/types.h>

#include "model/base/failure.h"

enum {
    ENDLESS_PATIENCE = 0
};

struct child {
    pid_t pid;
    int fd;
    FILE *pipe;      /* reads `fd` */
    gint64 patience; /* microseconds of waiting that are left */
    gint64 full_patience;
    bool items_ended;
};

typedef bool child_job(void *context, FILE *parent, struct failure *failure);

/*
 * The caller must have no other threads. The job fails once it has kept the parent waiting for
 * `patience` seconds, less a tenth of a second for each item. After success, finish or abandon the
 * child, and do not move the struct until then.
 */
bool child_start(struct child *child_r, child_job *job, void *context, unsigned patience,
                 struct failure *failure);

/* An item has from 1 byte to 16 MiB. */
void child_send(FILE *parent, const void *item, size_t size);

/* The next item, which the caller unrefs, or NULL after the last. */
GBytes *child_receive(struct child *child);
/* Copies the next item, if there is one and it has just that size. */
bool child_receive_struct(struct child *child, void *item_r, size_t size);

/* Sends an item, and waits for the parent's answer: a failure, with the status EX_OK for none. */
void child_ask(FILE *parent, const void *item, size_t size, struct failure *failure);
void child_answer(struct child *child, const struct failure *failure);

/* Waits for the job to end, and gives its outcome. */
bool child_finish(struct child *child, struct failure *failure);

/* The child ends when it next sends, and is not waited for. Does nothing once it has finished. */
void child_abandon(struct child *child);

#endif
