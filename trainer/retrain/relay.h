/* Mail and its tally, on their way from one process to another. */
#ifndef TRAINER_RETRAIN_RELAY_H
#define TRAINER_RETRAIN_RELAY_H

#include "trainer/archive/archive.h"
#include "trainer/retrain/child.h"

/* A mail_sink whose context is a child_job's `parent`. */
bool relay_send(void *parent, const struct mail *mail, struct failure *failure);
/* What was skipped; the receiver counts what was read. */
void relay_send_tally(FILE *parent, const struct tally *tally);

/* Gives that job's mail to the request's sink and tally. On success the child has finished. */
bool relay_receive(struct child *child, const struct archive_request *request,
                   struct failure *failure);

#endif
