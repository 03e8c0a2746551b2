/* Counts the messages in flight, which libmilter does not, so that a stop can wait for them. */
#ifndef MILTER_DRAIN_H
#define MILTER_DRAIN_H

#include <signal.h>
#include <stdbool.h>

/* Whether a message began before or after the order to stop. */
enum shift {
    SHIFT_EARLY,
    SHIFT_LATE,
    SHIFT_COUNT,
};

enum shift drain_enter(void);
void drain_leave(enum shift shift);
unsigned drain_in_flight(void);

/*
 * Waits for the messages in flight, and then briefly for a lull in those that followed them. Any of
 * the blocked `signals` cuts the wait short. Returns how many messages are still in flight.
 */
unsigned drain_wait(const sigset_t *signals);

#endif
