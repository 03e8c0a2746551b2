/* Tells an mbox's "From " envelope line from prose that begins with the same word. */
#ifndef TRAINER_ARCHIVE_ENVELOPE_H
#define TRAINER_ARCHIVE_ENVELOPE_H

#include <stddef.h>

enum envelope {
    ENVELOPE_NONE,
    ENVELOPE_ADDRESS, /* "From ann@example.org" */
    ENVELOPE_BARE,    /* "From " or "From -" */
    ENVELOPE_DATED,   /* "From anything Tue Jan  1 13:40:25 2019" */
};

/* `length` leaves out the line end. */
enum envelope envelope_kind(const char *line, size_t length);

#endif
