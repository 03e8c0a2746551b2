/*
 * Buffering for libmilter's connections. Left alone, it spends five system calls on each header
 * that it reads, and wakes the MTA for each edit that it writes, which together cost more than
 * classifying does. With this, an ordinary message takes one read and one write.
 *
 * The buffers belong to threads. That is safe because libmilter moves a connection to another
 * thread only once poll() finds nothing to read, and never between a callback and its reply.
 */
#ifndef MILTER_WIRE_H
#define MILTER_WIRE_H

#include <poll.h>
#include <sys/uio.h>

/* Marks the calling thread as one of libmilter's workers. No other thread reads ahead. */
void wire_claim_thread(void);

/* Holds writes back, or stops doing so. What was held goes out with the thread's next write. */
void wire_cork(void);
void wire_uncork(void);

/* For when the connection closes, so that nothing of it reaches the thread's next one. */
void wire_discard(void);

/* These stand in for the C library's: see overrides.c. */
int wire_poll(struct pollfd *fds, nfds_t count, int milliseconds);
ssize_t wire_read(int fd, void *bytes, size_t size);
ssize_t wire_writev(int fd, const struct iovec *parts, int count);

#endif
