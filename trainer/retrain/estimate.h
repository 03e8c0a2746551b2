/* How good a new model is, as its held-out mail showed. */
#ifndef TRAINER_RETRAIN_ESTIMATE_H
#define TRAINER_RETRAIN_ESTIMATE_H

#include <jansson.h>

#include "trainer/fit/fit.h"

/* Adds "held_out" to a report that has its census. With `print`, also tells it on stdout. */
void estimate_take(const struct corpus *corpus, const struct fit_report *fitted, bool print,
                   json_t *report);

#endif
