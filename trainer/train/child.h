/*
 * A job in a process of its own. It may send its parent any number of items, and then ends with a
 * result or a failure. The parent does not trust what it is sent.
 */
#ifndef TRAINER_TRAIN_CHILD_H
#define TRAINER_TRAIN_CHILD_H

#include <glib.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/types.h>

#include "model/failure.h"

struct child {
    pid_t pid;
    FILE *pipe;
    bool items_ended;
};

/* Returns a new reference, or NULL on failure. */
typedef json_t *child_job(void *context, FILE *parent, struct failure *failure);

/* The caller must have no other threads at work. After success, finish or abandon the child. */
bool child_start(struct child *child_r, child_job *job, void *context, struct failure *failure);

/* Takes the item's floating reference. */
void child_send(FILE *parent, GVariant *item);

/* The next item, which the caller unrefs, or NULL after the last. */
GVariant *child_receive(struct child *child, const GVariantType *type);

/* Waits for the job's result. */
json_t *child_finish(struct child *child, struct failure *failure);

/* The child ends when it next sends. Does nothing once it has finished. */
void child_abandon(struct child *child);

#endif
