/* A model's words as people read them. Only reports need these, so they are opened on demand. */
#ifndef MODEL_SCORE_SPELLINGS_H
#define MODEL_SCORE_SPELLINGS_H

#include "model/score/model.h"

struct scored_word {
    const char *spelling; /* belongs to struct spellings */
    float score;
};

struct spellings;

/* The model must outlast it. Returns NULL on failure. */
struct spellings *spellings_open(const struct model *model, struct failure *failure);
void spellings_free(struct spellings **spellings);

/*
 * The words that speak most for each category under the method that the model was opened for:
 * `count` for the first category, then for the next. Unused places have a NULL spelling.
 */
void spellings_top_words(const struct spellings *spellings, enum method method, size_t count,
                         struct scored_word *words_r);

/*
 * The `count` words nearest to the word with this hash in IMCM's semantic space, scored by their
 * cosine (Zhao's equation 5). Unused places have a NULL spelling: all, if the word is not there.
 */
bool spellings_related(const struct spellings *spellings, uint64_t hash,
                       struct scored_word *words_r, size_t count, struct failure *failure);

#endif
