/* Terms: the features of a message. How keys are made is part of the model format. */
#ifndef MODEL_SCORE_TERMS_H
#define MODEL_SCORE_TERMS_H

#include "model/words/words.h"

enum term_kind {
    TERM_WORD,
    TERM_PAIR, /* two neighbouring words */
    TERM_PART, /* a word's first letters; in syllabic scripts, characters and their pairs */
    TERM_MARK, /* punctuation */
    TERM_GRAM, /* four letters of one of the first words, where its edges count as letters */
    /* Only the context stage reads the rest. */
    TERM_SUBJECT, /* a word of the Subject */
    TERM_SENDER,  /* the address, and its domain */
    TERM_PARTICIPANT,
    TERM_FILE_NAME,
    TERM_KINDS,
    TERM_TEXT_KINDS = TERM_SUBJECT,
};

/* A message's keys, in order of kind. They are borrowed. */
struct context_span {
    const struct context_key *keys;
    uint32_t count;
    bool is_reply;
};

static inline struct context_span context_of(const struct text *text)
{
    return (struct context_span){text->context, (uint32_t)text->context_count, text->is_reply};
}

enum {
    TERM_BATCH = 512,
};

struct term {
    uint64_t key;  /* well mixed; a word's own is its hash */
    uint32_t word; /* the index of the word that it ends in */
    uint32_t zone;
};

/* Set `words`, `kind`, `paired_words`, and for the context stage `context`; zero the rest. */
struct term_cursor {
    const struct words *words;
    struct context_span context;
    enum term_kind kind;
    /* Unless this is 0, pairs end after so many spaced words: later ones cost more than they tell.
     */
    size_t paired_words;
    size_t spaced_words; /* passed so far */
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
