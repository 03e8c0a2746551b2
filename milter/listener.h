/* The socket that the MTA connects to. */
#ifndef MILTER_LISTENER_H
#define MILTER_LISTENER_H

#include <sys/types.h>

#include "config/network.h"

/* For a unix socket. An id of -1 leaves it as it comes. */
struct socket_access {
    uid_t owner;
    gid_t group;
    mode_t mode;
};

/*
 * Has libmilter listen. Replaces a socket that nothing listens on, and never a live one. Call it
 * before any thread exists, since it changes the umask for a moment.
 */
bool listener_open(const struct endpoint *endpoint, const struct socket_access *access,
                   struct failure *failure);

/* Has libmilter take connections, on threads of its own, until it gives up. */
bool listener_serve(struct failure *failure);
bool listener_has_ended(void);

/* Removes the unix socket, unless another has taken its name. */
void listener_remove(void);

#endif
