/*
 * The messages in flight. Each keeps the configuration that it began with, and is counted, which
 * libmilter does not do, so that a stop can wait for it.
 */
#ifndef MILTER_IN_FLIGHT_H
#define MILTER_IN_FLIGHT_H

#include <signal.h>

#include "config/config.h"

struct ticket {
    struct held_config *held;
    bool late; /* it began after the order to stop */
};

/* For the messages to come. Takes the configuration, which lasts at least until the next call. */
void in_flight_configure(struct config *config);

/* For any thread, once there is a configuration. The result lasts until the message leaves. */
const struct config *in_flight_enter(struct ticket *ticket_r);
void in_flight_leave(struct ticket *ticket);
unsigned in_flight_count(void);

/*
 * Waits for the messages in flight, and then briefly for a lull in those that followed them. Any of
 * the blocked `signals` cuts the wait short. Returns how many messages are still in flight.
 */
unsigned in_flight_drain(const sigset_t *signals);

#endif
