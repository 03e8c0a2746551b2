/* SR's dictionary: training messages ("exemplars") as unit vectors of words, and their index. */
#ifndef MODEL_SCORE_DICTIONARY_H
#define MODEL_SCORE_DICTIONARY_H

#include "model/base/buffer.h"
#include "model/format/rows.h"

enum {
    SHORTLIST_LIMIT = 256
};

struct exemplar {
    uint32_t category;
    float scale; /* turns its entries' amounts into values */
};

/* The arrays are borrowed. */
struct dictionary {
    const struct exemplar *exemplars;
    struct rows vectors;  /* by exemplar: words */
    struct rows postings; /* by word: the exemplars where it weighs most, and its value there */
};

/* A message's words as a vector. */
struct query {
    const uint32_t *entries;
    const float *values;
    size_t count;
};

/* Working memory for one thread. Starts zeroed. */
struct neighbour_search {
    struct scratch closeness;
    struct scratch ranked;
};

/*
 * Finds up to `*count` exemplars that share the query's weightiest words, and sets `*count` to the
 * number found. Fails only when out of memory.
 */
bool dictionary_nearest(const struct dictionary *dictionary, struct neighbour_search *search,
                        const struct query *query, uint32_t *exemplars_r, size_t *count);
void neighbour_search_release(struct neighbour_search *search);

bool dictionary_attach(struct dictionary *dictionary, const struct section *sections,
                       size_t word_count, size_t category_count);
void dictionary_describe(const struct dictionary *dictionary, struct section *sections_r);

#endif
