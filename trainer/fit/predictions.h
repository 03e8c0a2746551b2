/* Trying a model on mail that it has not seen. */
#ifndef TRAINER_FIT_PREDICTIONS_H
#define TRAINER_FIT_PREDICTIONS_H

#include "model/score/scorer.h"
#include "trainer/fit/dataset.h"

struct prediction {
    int truth; /* a class; outside fit/, NO_CATEGORY for mail that belongs in none */
    int best;  /* or NO_CATEGORY */
    bool tagged;
    double confidence;
    float margin; /* the true category's score less the best other's */
    struct evidence evidence;
};

/* One for each worker of parallel_for(). */
struct scorer *scorers_new(void);
void scorers_free(struct scorer *scorers);

/* Scores message i as the classifier would. Returns the bag that decided: its opening's, or all. */
const struct bag *predict_one(struct scorer *scorer, const struct model_data *data,
                              enum method method, const struct dataset *dataset, size_t i);

/*
 * For each of the dataset's messages, without confidence, and without the list or team that it was
 * addressed to: live mail may not be. The caller frees them with g_free().
 */
struct prediction *predict(const struct model_data *data, enum method method,
                           const struct dataset *dataset);

/*
 * Each message's part in an accuracy, for the caller to g_free(), with close calls counted as
 * partly right and partly wrong: it ranks settings much more steadily than the plain count does.
 * Each thread counts once, as its messages stand or fall together; and for less in a larger
 * category, by the fourth root of its size, so that small categories are heard without ruling.
 */
double *predictions_merits(const struct model_data *data, enum method method,
                           const struct dataset *dataset);

#endif
