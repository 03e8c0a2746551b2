#include "model/text/block.h"

#include <glib.h>
#include <string.h>

enum {
    SHORT_RUN = 8,    /* below this many bytes between CRs, memchr() costs more than it saves */
    DENSE_STEP = 128, /* bytes that are then taken one by one */
};

/* Settles the waiting CRs by the first other byte, if that has come. */
static const char *settle_returns(struct block *block, const char *at, const char *end)
{
    const char *start = at;

    while (at < end && *at == '\r')
        at++;
    block->returns += (size_t)(at - start);
    if (at < end && *at == '\n')
        block->returns = 0;
    for (; at < end && block->returns > 0 && block->length < BLOCK_SIZE; block->returns--)
        block->data[block->length++] = ' ';
    return at;
}

/* Without a branch on the data: each CR is written as a space, and an LF takes those back. */
static void copy_dense(struct block *block, const char *bytes, size_t length)
{
    size_t used = block->length;
    size_t returns = 0;

    for (size_t i = 0; i < length; i++) {
        size_t is_return = bytes[i] == '\r';

        used -= returns * (bytes[i] == '\n');
        block->data[used++] = (char)(bytes[i] + (int)is_return * (' ' - '\r'));
        returns = (returns + 1) * is_return;
    }
    block->length = used - returns;
    block->returns += returns;
}

bool block_fill(struct block *block, const char **cursor, const char *end)
{
    const char *at = *cursor;

    while (at < end && block->length < BLOCK_SIZE) {
        at = settle_returns(block, at, end);

        size_t length = MIN((size_t)(end - at), BLOCK_SIZE - block->length);
        const char *stop = memchr(at, '\r', length);
        if (stop != NULL && stop - at < SHORT_RUN) {
            length = MIN(length, DENSE_STEP);
            copy_dense(block, at, length);
        } else {
            length = stop != NULL ? (size_t)(stop - at) : length;
            memcpy(block->data + block->length, at, length);
            block->length += length;
        }
        at += length;
    }
    *cursor = at;
    return block->length == BLOCK_SIZE;
}
