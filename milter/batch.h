/*
 * libmilter writes each edit by itself, and each write wakes the MTA, which costs both sides about
 * as much as classifying does. This gathers a message's edits and sends them with its final reply.
 */
#ifndef MILTER_BATCH_H
#define MILTER_BATCH_H

#include <sys/uio.h>

/* Around the edits. The thread's next write must be the reply, as it is after xxfi_eom. */
void batch_begin(void);
void batch_end(void);

/* For when the connection closes, since libmilter may have given up before that reply. */
void batch_discard(void);

/* Stands in for writev(): see overrides.c. */
ssize_t batch_write(int fd, const struct iovec *parts, int count);

#endif
