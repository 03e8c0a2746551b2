/* What a file that a person or a program saved turns out to hold, judged by its first bytes. */
#ifndef TRAINER_ARCHIVE_SAVED_H
#define TRAINER_ARCHIVE_SAVED_H

#include "model/text/message.h"

enum {
    SAVED_FRONT = 4096 /* pass at least this many bytes, or the whole file; no more are judged */
};

/* Whether it begins with mail's headers, not with prose such as "Note: ..." or "From what ...". */
bool saved_has_headers(const char *bytes, size_t length);

/* Whether it is neither a message nor text. */
bool saved_is_binary(const char *bytes, size_t length);

/* A mail program's own format that we cannot read. */
struct foreign_format {
    const char *start;
    const char *phrase; /* "in MMDF format" */
    const char *remedy; /* "export it as mbox" */
};

/* NULL for any other. */
const struct foreign_format *saved_foreign_format(const char *bytes, size_t length);

/*
 * Feeds a reader the first bytes of a file. Blank space before the headers is passed over, and a
 * file without headers is all body.
 */
void saved_feed_front(struct message *message, const char *bytes, size_t length);

#endif
