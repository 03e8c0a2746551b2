#include "model/text/block.h"

#include <glib.h>
#include <string.h>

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

bool block_fill(struct block *block, const char **cursor, const char *end)
{
    const char *at = *cursor;

    while (at < end && block->length < BLOCK_SIZE) {
        at = settle_returns(block, at, end);

        size_t length = MIN((size_t)(end - at), BLOCK_SIZE - block->length);
        const char *stop = memchr(at, '\r', length);
        if (stop != NULL)
            length = (size_t)(stop - at);
        memcpy(block->data + block->length, at, length);
        block->length += length;
        at += length;
    }
    *cursor = at;
    return block->length == BLOCK_SIZE;
}
