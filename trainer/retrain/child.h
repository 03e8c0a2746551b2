/*
 * A job in a process of its own. It may send its parent any number of items, and then ends with a
 * result or a failure. The parent does not trust what it is sent.
 */
#ifndef TRAINER_RETRAIN_CHILD_H
#define TRAINER_RETRAIN_CHILD_H

#include <glib.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

#include "model/base/failure.h"

struct child {
    pid_t pid;
    int fd;
    FILE *pipe;      /* reads `fd` */
    gint64 patience; /* microseconds of waiting that are left */
    gint64 full_patience;
    bool items_ended;
};

/* Returns a new reference, or NULL on failure. */
typedef json_t *child_job(void *context, FILE *parent, struct failure *failure);

/* Waits for the result of a job that sends no items. The caller must have no other threads. */
json_t *child_run(child_job *job, void *context, struct failure *failure);

/*
 * The same for a job that may send items, or hang. It fails once it has kept the parent waiting for
 * `patience` seconds, less a tenth of a second for each item. After success, finish or abandon the
 * child, and do not move the struct until then.
 */
bool child_start(struct child *child_r, child_job *job, void *context, unsigned patience,
                 struct failure *failure);

/* Takes the item's floating reference. */
void child_send(FILE *parent, GVariant *item);

/* The next item, which the caller unrefs, or NULL after the last. */
GVariant *child_receive(struct child *child, const GVariantType *type);

/* Waits for the job's result. */
json_t *child_finish(struct child *child, struct failure *failure);

/* The child ends when it next sends, and is not waited for. Does nothing once it has finished. */
void child_abandon(struct child *child);

#endif
