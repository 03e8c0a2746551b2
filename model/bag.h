/* A message as a bag of known terms: counting them, and turning the counts into values. */
#ifndef MODEL_BAG_H
#define MODEL_BAG_H

#include "model/rows.h"
#include "model/scratch.h"
#include "model/vocabulary.h"

/* An entry's column is a term's number, and its amount the count in COUNT_UNITs, capped. */
struct bag {
    const uint32_t *entries; /* kind by kind */
    uint32_t kind_ends[TERM_KINDS];
    uint32_t word_total; /* the count of all words, known or not, in COUNT_UNITs */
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

/* The entries belong to the counter until its next call. Fails only when out of memory. */
bool bag_count(struct bag_counter *counter, const struct vocabulary *vocabulary,
               const struct words *words, struct bag *bag_r);
void bag_counter_release(struct bag_counter *counter);

/*
 * Writes a value for each entry of the first `kinds` kinds: the term's weight times its count or
 * log(1 + count), scaled kind by kind as the vocabulary's shape says. Returns the factor by which
 * the words were scaled.
 */
float bag_weigh(const struct bag *bag, const struct vocabulary *vocabulary, size_t kinds,
                float *values_r);

#endif
