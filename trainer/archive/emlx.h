/* Apple Mail's file for one message: a line with its length, the message, and a property list. */
#ifndef TRAINER_ARCHIVE_EMLX_H
#define TRAINER_ARCHIVE_EMLX_H

#include "trainer/archive/input.h"

struct emlx {
    struct input message; /* what to read */
    struct input *outer;
    uint64_t left;
};

struct emlx_flags {
    bool unread;
    bool deleted;
    bool draft;
};

/* False, with nothing skipped, unless `outer` begins with a length and mail's headers. */
bool emlx_open(struct emlx *emlx, struct input *outer);

/* Passes over what is left of the message, and reads the flags. */
struct emlx_flags emlx_close(struct emlx *emlx);

#endif
