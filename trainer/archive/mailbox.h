/* Hands on the messages of an mbox, and notices a file whose messages were not told apart. */
#ifndef TRAINER_ARCHIVE_MAILBOX_H
#define TRAINER_ARCHIVE_MAILBOX_H

#include "trainer/archive/mbox.h"
#include "trainer/archive/scan.h"

/* A part of an export that was split may begin inside a message, which is then passed over. */
bool mailbox_is_takeout(struct mbox *mbox);

/* An error in the input is left there, for the caller to report. */
bool mailbox_read(struct scan *scan, const struct place *place, struct mbox *mbox);

/*
 * Why the message that the scan was just fed is really several, for the caller to g_free(); NULL if
 * it is one. `alone` says that its file holds no other.
 */
char *mailbox_describe_pile(const struct scan *scan, bool alone);

#endif
