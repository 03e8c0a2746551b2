/*
 * Cuts a part into blocks of one size, with line ends as Postfix leaves them: CRs before an LF go,
 * and any other CR becomes a space. Later stages thus see the same calls however the part arrived,
 * and a limit falls on the same byte in every program.
 */
#ifndef MODEL_TEXT_BLOCK_H
#define MODEL_TEXT_BLOCK_H

#include <stdbool.h>
#include <stddef.h>

enum {
    BLOCK_SIZE = 4096,
};

/* Starts with both counts at zero. */
struct block {
    size_t length;
    size_t returns; /* CRs that wait to see what follows them */
    char data[BLOCK_SIZE];
};

/* Takes bytes from `*cursor`. Returns true if the block is full, for the caller to empty. */
bool block_fill(struct block *block, const char **cursor, const char *end);

#endif
