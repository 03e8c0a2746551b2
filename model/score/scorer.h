/* A bag of terms in, a score per category out. The trainer's trials run this same code. */
#ifndef MODEL_SCORE_SCORER_H
#define MODEL_SCORE_SCORER_H

#include "model/score/bag.h"
#include "model/score/model_data.h"

/* The last message's results, and working memory for one thread. Starts zeroed. */
struct scorer {
    float *values;            /* for the bag's entries */
    float scores[TABLE_SUMS]; /* the method's; for naive Bayes, log odds against the mean */
    float imcm[TABLE_SUMS];   /* the counters, where IMCM ran */
    float sr[TABLE_SUMS];     /* the support, where SR ran */
    float imcm_total;
    bool wants_rest;
    int best; /* NO_CATEGORY if no word is known */
    struct evidence evidence;

    struct sr_solver solver;
    struct scratch value_room;
};

/*
 * Scoring takes two calls, so that a caller need not count terms that will not be looked at. The
 * first reads only the bag's words; the second reads the rest only if `wants_rest` is set. Both
 * fail only when out of memory.
 */
bool scorer_begin(struct scorer *scorer, const struct model_data *data, enum method method,
                  const struct bag *bag);
bool scorer_finish(struct scorer *scorer, const struct model_data *data, enum method method,
                   const struct bag *bag);
void scorer_release(struct scorer *scorer);

/*
 * What one unit of a term adds to each category in the method's main table, less the mean over
 * categories. `contributions_r` has room for TABLE_SUMS.
 */
void scorer_term_contributions(const struct model_data *data, enum method method, uint32_t term,
                               float *contributions_r);

/* The first category with the highest score, leaving one out unless `except` is NO_CATEGORY. */
int scores_winner(const float *scores, size_t count, int except);

#endif
