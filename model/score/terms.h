/* Terms: the features that words give. How keys are made is part of the model format. */
#ifndef MODEL_SCORE_TERMS_H
#define MODEL_SCORE_TERMS_H

#include "model/words/words.h"

enum term_kind {
    TERM_WORD,
    TERM_PAIR, /* two neighbouring words */
    TERM_PART, /* a word's first letters; in syllabic scripts, characters and their pairs */
    TERM_MARK, /* punctuation */
    TERM_KINDS,
};

enum {
    TERM_BATCH = 512,
};

struct term {
    uint64_t key;  /* well mixed; a word's own is its hash */
    uint32_t word; /* the index of the word that it ends in */
    uint32_t zone;
};

/* Set `words` and `kind`, and zero the rest. */
struct term_cursor {
    const struct words *words;
    enum term_kind kind;
    size_t next;
    uint64_t previous; /* the last word's hash or character, for pairs */
};

/*
 * Pairs skip punctuation, except after a syllabic word: those scripts mark clauses and titles with
 * it, where others have spaces and capitals.
 */
static inline bool terms_joins_pairs(const struct words *words, size_t i)
{
    return (words->list[i].kind != WORD_MARK) | (words->list[i - (i > 0)].kind == WORD_SYLLABIC);
}

/* Writes the next terms of the cursor's kind. Returns how many, and 0 at the end. */
size_t terms_next(struct term_cursor *cursor, struct term terms_r[TERM_BATCH]);

#endif
