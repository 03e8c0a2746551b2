/* The end of a message: its verdict becomes edits to its headers and envelope, and a log line. */
#ifndef MILTER_EDITS_H
#define MILTER_EDITS_H

#include "milter/transaction.h"
#include "milter/workarounds.h"

/* For xxfi_eom only. Returns what that is to return. */
sfsistat edits_apply(SMFICTX *context, struct transaction *transaction);

#endif
