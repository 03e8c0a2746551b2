/* libmilter, with the habits mended that it has no setting for. */
#ifndef MILTER_WORKAROUNDS_H
#define MILTER_WORKAROUNDS_H

/* First, or libmilter's header defines its own `bool`. */
#include <stdbool.h>

#include <libmilter/mfapi.h>

/*
 * Buffering for libmilter's connections. Left alone, it spends five system calls on each header
 * that it reads, and wakes the MTA for each edit that it writes, which together cost more than
 * classifying does. With this, an ordinary message takes one read and one write.
 *
 * The buffers belong to threads. That is safe because libmilter moves a connection to another
 * thread only once poll() finds nothing to read, and never between a callback and its reply.
 */

/* Marks the calling thread as one of libmilter's workers. No other thread reads ahead. */
void wire_claim_thread(void);

/* Holds writes back, or stops doing so. What was held goes out with the thread's next write. */
void wire_cork(void);
void wire_uncork(void);

/* For when the connection closes, so that nothing of it reaches the thread's next one. */
void wire_discard(void);

#endif
