/* A message as a bag of known terms: counting them, and turning the counts into values. */
#ifndef MODEL_SCORE_BAG_H
#define MODEL_SCORE_BAG_H

#include "model/base/buffer.h"
#include "model/format/rows.h"
#include "model/score/vocabulary.h"

/* An entry's column is a term's number, and its amount the count in COUNT_UNITs, capped. */
struct bag {
    const uint32_t *entries; /* kind by kind */
    uint32_t kind_ends[TERM_KINDS];
    uint32_t word_total;    /* the count of all words, uncapped */
    uint32_t unknown_total; /* and of those that are not in the vocabulary */
    bool is_opening;        /* of a longer message */
    bool skimmed;           /* most of its text gave no words, so they cannot decide alone */
};

/* Working memory for one thread. Starts zeroed. */
struct bag_counter {
    struct scratch counts;
    struct scratch entries;
};

static inline uint32_t bag_size(const struct bag *bag)
{
    return bag->kind_ends[TERM_KINDS - 1];
}

static inline uint32_t bag_text_size(const struct bag *bag)
{
    return bag->kind_ends[TERM_TEXT_KINDS - 1];
}

/*
 * Counts the words. The entries belong to the counter until it is given other words. Fails only
 * when out of memory.
 */
bool bag_count_words(struct bag_counter *counter, const struct vocabulary *vocabulary,
                     const struct words *words, struct bag *bag_r);
/* Adds the text's other kinds of term to that bag, and fails likewise. */
bool bag_count_rest(struct bag_counter *counter, const struct vocabulary *vocabulary,
                    const struct words *words, struct bag *bag);
/* Adds the context stage's kinds, with or without that call before it. */
bool bag_count_context(struct bag_counter *counter, const struct vocabulary *vocabulary,
                       const struct words *words, struct context_span context, struct bag *bag);
void bag_counter_release(struct bag_counter *counter);

/* log(1 + count), by an entry's amount. */
const float *bag_damped_counts(void);

/*
 * Writes a value for each of the words' entries: the term's weight times its count or
 * log(1 + count), scaled to the length that the vocabulary's shape sets. Returns that scale.
 */
float bag_weigh_words(const struct bag *bag, const struct vocabulary *vocabulary, float *values_r);
/* The same for the text's other entries, kind by kind. Their values follow the words'. */
void bag_weigh_rest(const struct bag *bag, const struct vocabulary *vocabulary, float *values_r);

/*
 * The context table has rows for the first `word_rows` words and then for the context's terms.
 * Given the words' values, writes the rows that the bag has and their values, and returns how many.
 * Both arrays have room for the whole bag, and `values_r` may be `word_values`.
 */
size_t bag_context_rows(const struct bag *bag, const struct vocabulary *vocabulary,
                        uint32_t word_rows, const float *word_values, uint32_t *entries_r,
                        float *values_r);

#endif
