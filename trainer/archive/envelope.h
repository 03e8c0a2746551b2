/* Tells an mbox's "From " envelope line from prose that begins with the same word. */
#ifndef TRAINER_ARCHIVE_ENVELOPE_H
#define TRAINER_ARCHIVE_ENVELOPE_H

#include <stddef.h>

/* Each is more like one than the one before. */
enum envelope {
    ENVELOPE_NONE,
    ENVELOPE_OTHER,   /* "From anything" */
    ENVELOPE_TIMED,   /* "From anything 13:40 anything" */
    ENVELOPE_ADDRESS, /* "From ann@example.org" */
    ENVELOPE_BARE,    /* "From " or "From -" */
    ENVELOPE_DATED,   /* "From anything Tue Jan  1 13:40:25 2019" */
};

/* `length` leaves out the line end. */
enum envelope envelope_kind(const char *line, size_t length);

#endif
