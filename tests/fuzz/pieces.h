/* An input_source that gives bytes from memory, a piece at a time. */
#ifndef TESTS_FUZZ_PIECES_H
#define TESTS_FUZZ_PIECES_H

#include <glib.h>
#include <string.h>

#include "trainer/archive/input.h"

struct source {
    const uint8_t *data;
    size_t left;
    size_t piece;
};

static inline size_t give(struct input *input, char *bytes_r, size_t size)
{
    struct source *source = input->context;
    size_t length = MIN(MIN(size, source->piece), source->left);

    memcpy(bytes_r, source->data, length);
    source->data += length;
    source->left -= length;
    return length;
}

#endif
