/*
 * The mbox splitter. Writers disagree on how to escape a body line that begins with "From ", and
 * some do not, so such a line separates messages only if it looks like an envelope, is followed as
 * one would be, and is not covered by a Content-Length that proves true. One '>' is taken from
 * lines that begin ">From ", ">>From " and so on. Results do not depend on how the input is cut.
 */
#ifndef TRAINER_ARCHIVE_MBOX_H
#define TRAINER_ARCHIVE_MBOX_H

#include "trainer/archive/input.h"

enum {
    MBOX_LOOKAHEAD_LIMIT = 512 * 1024 /* how far ahead a Content-Length is checked */
};

struct mbox {
    /* What the store's own headers say of the current message. */
    bool deleted;
    bool unread;
    bool draft;
    bool internal; /* it is an IMAP server's bookkeeping */

    struct input *input;
    bool headless;         /* the next message has no envelope */
    bool undated;          /* the first envelope had no date, so later ones need none */
    uint64_t declared_end; /* from Content-Length, or 0 */
    bool declared_end_proved;
};

typedef void mbox_feed(void *context, const char *bytes, size_t length);

/* Whether the input is an mbox. If it is not, nothing has been skipped. */
bool mbox_open(struct mbox *mbox, struct input *input);

/* For what is named a mailbox but lacks its first envelope, as one that was cut does. */
void mbox_open_headless(struct mbox *mbox, struct input *input);

/* Moves to the next message; false at the end. Follow it with one mbox_read(). */
bool mbox_next(struct mbox *mbox);

/* Hands over the message, without its envelope line, in pieces. */
void mbox_read(struct mbox *mbox, mbox_feed *feed, void *context);

#endif
