/* libmilter, with the habits mended that would stall or lose mail, and that it has no setting for.
 */
#ifndef MILTER_WORKAROUNDS_H
#define MILTER_WORKAROUNDS_H

/* First, or libmilter's header defines its own `bool`. */
#include <stdbool.h>

#include <libmilter/mfapi.h>

#include "config/network.h"

/* Comes before smfi_main(). `address` is where libmilter listens, and must last. */
bool workarounds_start(const union socket_address *address, socklen_t length,
                       struct failure *failure);

/*
 * The edits that `make_edits` makes reach the MTA all together or not at all, even if the milter is
 * killed. Sends none, and returns false, if it returns false or they come to over 16 KiB.
 */
bool workarounds_send_together(bool (*make_edits)(SMFICTX *, const void *), SMFICTX *context,
                               const void *data);

#endif
