/*
 * Counts the blocks of mail headers in what was taken for one message, to notice a mailbox whose
 * separators were missed. Attached and forwarded messages, which something introduces, do not
 * count. Results do not depend on how the input is cut.
 */
#ifndef TRAINER_ARCHIVE_HEADER_BLOCKS_H
#define TRAINER_ARCHIVE_HEADER_BLOCKS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    HEADER_BLOCKS_LINE = 80 /* bytes of a line that are judged */
};

/* Starts as all zeros. */
struct header_blocks {
    size_t count;      /* with a From, and a Subject or Date; the message's own included */
    size_t identified; /* of those, with a Message-ID too, as a quotation seldom has */

    char line[HEADER_BLOCKS_LINE];
    size_t length;
    char last; /* the line's last byte that is not blank */
    bool after_cr;
    bool introduced; /* by the last line of text, or by a part's headers */
    unsigned fields; /* of the current block */
};

void header_blocks_feed(struct header_blocks *blocks, const char *bytes, size_t length);

#endif
