/* NFKC case folding, which also rejoins text without spaces that was wrapped inside a word. */
#ifndef MODEL_WORDS_FOLD_H
#define MODEL_WORDS_FOLD_H

#include "model/text/text.h"

enum {
    /* Combining marks kept on one character, as in UAX #15. ICU sorts them in quadratic time. */
    MARK_RUN_LIMIT = 30
};

/*
 * The most that `length` bytes fold to. Real text hardly grows, but one character can become
 * eighteen: those that would pass this limit become spaces, under NOTE_TEXT_LIMIT.
 */
size_t fold_limit(size_t length);

/* Writes the folded text at `*output` and moves that past it. False when out of memory. */
bool fold_text(struct text_span text, bool rejoin_lines, char **output, unsigned *notes);

#endif
