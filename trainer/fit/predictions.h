/* Trying a model on mail that it has not seen. */
#ifndef TRAINER_FIT_PREDICTIONS_H
#define TRAINER_FIT_PREDICTIONS_H

#include "model/score/model_data.h"
#include "trainer/fit/dataset.h"

struct attempt {
    struct evidence evidence;
    int best;
    bool right;
    float margin; /* the true category's score less the best other's */
};

/* An attempt for each of the lesson's messages. The caller frees them with g_free(). */
struct attempt *trials_run(const struct parts *parts, enum method method,
                           const struct lesson *lesson);

/*
 * Accuracy, with close calls counted as partly right and partly wrong: it ranks settings much
 * more steadily than the plain count does. Each thread counts once, as its messages stand or fall
 * together; and for less in a larger category, by the square root of its size, so that small
 * categories are heard without ruling.
 */
double trials_merit(const struct parts *parts, enum method method, const struct lesson *lesson);

#endif
