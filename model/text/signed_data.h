/*
 * Takes the message out of S/MIME's opaque signed form (RFC 5652), as it streams past. The
 * signature is not checked.
 */
#ifndef MODEL_TEXT_SIGNED_DATA_H
#define MODEL_TEXT_SIGNED_DATA_H

#include <stddef.h>
#include <stdint.h>

/* Starts as all zeros. */
struct signed_data {
    enum {
        SIGNED_TAG,
        SIGNED_LENGTH,
        SIGNED_LONG_LENGTH,
        SIGNED_VALUE,
        SIGNED_ENDED,
    } state;
    unsigned steps; /* taken along the way to the content */
    uint8_t tag;
    uint8_t length_bytes; /* still to come */
    uint64_t length;      /* of the value, still to come */
};

/* Replaces the bytes with the content among them, and returns its length. */
size_t signed_data_unwrap(struct signed_data *data, char *bytes, size_t length);

#endif
