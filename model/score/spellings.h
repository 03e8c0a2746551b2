/* A model's words as people read them. Only reports need these, so they are opened on demand. */
#ifndef MODEL_SCORE_SPELLINGS_H
#define MODEL_SCORE_SPELLINGS_H

#include "model/score/model.h"

struct scored_word {
    const char *spelling; /* belongs to the lexicon */
    float score;
};

struct model_lexicon;

/* The model must outlast it. Returns NULL on failure. */
struct model_lexicon *model_lexicon_open(const struct model *model, struct failure *failure);
void model_lexicon_free(struct model_lexicon **lexicon);

/*
 * The words that speak most for each category under the method that the model was opened for:
 * `count` for the first category, then for the next. Unused places have a NULL spelling.
 */
void model_lexicon_top_words(const struct model_lexicon *lexicon, enum method method, size_t count,
                             struct scored_word *words_r);

/*
 * The `count` words nearest to the word with this hash in IMCM's semantic space, scored by their
 * cosine (Zhao's equation 5). Unused places have a NULL spelling: all, if the word is not there.
 */
bool model_lexicon_related(const struct model_lexicon *lexicon, uint64_t hash,
                           struct scored_word *words_r, size_t count, struct failure *failure);

#endif
