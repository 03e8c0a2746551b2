/* The summary, description and location of an invitation (RFC 5545), as it streams past. */
#ifndef MODEL_TEXT_CALENDAR_H
#define MODEL_TEXT_CALENDAR_H

#include "model/base/buffer.h"

/* Starts as all zeros. */
struct calendar {
    enum calendar_place {
        CALENDAR_NAME,
        CALENDAR_PARAMETERS,
        CALENDAR_QUOTED_PARAMETER,
        CALENDAR_TEXT,
        CALENDAR_ESCAPE,
        CALENDAR_OTHER_VALUE,
    } place;
    char start[16]; /* of the line, in lower case and without parameters */
    size_t length;
    bool line_ended; /* unless a blank follows, which folds it */
    bool in_alarm;   /* whose description is the calendar program's, not the sender's */
};

/* Takes lines that end in LF, and adds their text to `out` in the same charset. */
void calendar_feed(struct calendar *calendar, const char *bytes, size_t length, struct buffer *out);

#endif
