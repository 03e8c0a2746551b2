/* A bag of terms in, a score per class out. The trainer's predictions run this same code. */
#ifndef MODEL_SCORE_SCORER_H
#define MODEL_SCORE_SCORER_H

#include "model/score/bag.h"
#include "model/score/model_data.h"

/* The last message's results, and working memory for one thread. Starts zeroed. */
struct scorer {
    float *values; /* for the bag's entries of text */
    /* The method's: probabilities if it is stacked; for naive Bayes, log odds against the mean. */
    float scores[TABLE_SUMS];
    float imcm[TABLE_SUMS]; /* the counters, where IMCM ran */
    float sr[TABLE_SUMS];   /* the support, where SR ran */
    float imcm_total;
    bool wants_rest;
    int best; /* a category; NO_CATEGORY if no word is known */
    struct evidence evidence;

    bool ignores_lists; /* set by a caller who must not count on CLUE_LIST */

    /* Where the stack ran. */
    stack_row *features; /* by class */
    struct recollection recollections[CONTEXT_LIMIT];
    size_t recollection_count;

    struct sr_solver solver;
    bool solved;
    struct scratch value_room, feature_room, context_entries, context_values;
};

static inline bool scorer_is_stacked(const struct model_data *data, enum method method)
{
    return method == METHOD_COMBINED && data->manifest.stacked;
}

/*
 * Scoring takes several calls, so that a caller need not count terms that will not be looked at.
 * All fail only when out of memory.
 */

/* Reads the bag's words. */
bool scorer_add_words(struct scorer *scorer, const struct model_data *data, enum method method,
                      const struct bag *bag);
/* Reads the text's other terms, but only if `wants_rest` is set. */
bool scorer_add_rest(struct scorer *scorer, const struct model_data *data, enum method method,
                     const struct bag *bag);
/* Reads the context's terms, but only if the method is stacked. It may be called again. */
bool scorer_finish(struct scorer *scorer, const struct model_data *data, enum method method,
                   const struct bag *bag, struct context_span context);
void scorer_release(struct scorer *scorer);

/* Whether a long message's opening is worth scoring first, and then whether it was enough. */
bool scorer_tries_opening(const struct model_data *data, enum method method);
bool scorer_opening_is_clear(const struct scorer *scorer, const struct model_data *data);

/*
 * What one unit of a term adds to each class in the method's main table, less the mean over
 * classes. `contributions_r` has room for TABLE_SUMS.
 */
void scorer_term_contributions(const struct model_data *data, enum method method, uint32_t term,
                               float *contributions_r);

/* The first with the highest score, leaving one out unless `except` is NO_CATEGORY. */
int scores_winner(const float *scores, size_t count, int except);

#endif
