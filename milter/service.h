/* What it takes to be a well-behaved daemon. */
#ifndef MILTER_SERVICE_H
#define MILTER_SERVICE_H

#include "config/milter_settings.h"
#include "milter/listener.h"

/* Sets the process's descriptors, limits and umask. Call it first. */
void service_prepare(void);

/* Opens the socket with the settings' owner, group and mode, and then becomes their user. */
bool service_listen(const struct milter_settings *settings, const struct endpoint *endpoint,
                    struct failure *failure);

/* Returns to the system what a burst of mail left free in the heap. */
void service_trim_memory(void);

/* Whether systemd started the process, and listens for its state. */
bool service_is_managed(void);

/* Tells systemd a state, such as "READY=1". Does nothing when it is not listening. */
void service_notify(const char *state);

#endif
