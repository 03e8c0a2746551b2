/*
 * Base64 and quoted-printable, as senders really write them. GMime is not used: to load it takes
 * longer than all the rest of `mailvane filter`.
 */
#ifndef MODEL_TEXT_TRANSFER_H
#define MODEL_TEXT_TRANSFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TRANSFER_SLACK = 8, /* the most that a step gives beyond the length of its input */
};

enum transfer_encoding {
    TRANSFER_NONE,
    TRANSFER_BASE64,
    TRANSFER_QUOTED,
};

/* Starts with the encoding set, and zeros elsewhere. */
struct transfer {
    enum transfer_encoding encoding;
    enum {
        TRANSFER_IN_DATA,
        TRANSFER_AFTER_EQUALS,
        TRANSFER_IN_ESCAPE, /* its first digit is saved */
        TRANSFER_AFTER_BLANKS,
        TRANSFER_ENDED,
    } place;
    bool line_start; /* base64: the last step ended with an LF */
    int state;
    uint32_t saved;
};

/* Decodes input whose lines end in LF, and returns how many bytes it wrote. `last` flushes. */
size_t transfer_step(struct transfer *transfer, const char *bytes, size_t length, bool last,
                     char *decoded_r);

#endif
