/* How much mail a model will tag at a precision, as its held-out mail showed. */
#ifndef TRAINER_RETRAIN_COVERAGE_H
#define TRAINER_RETRAIN_COVERAGE_H

#include <jansson.h>

#include "model/score/model.h"

/* A new object: "precision", "coverage", and "min_confidence" (null if it is out of reach). */
json_t *coverage_at(const struct model *model, enum method method, double precision);

/* That object as a line on stdout. */
void coverage_print(const json_t *coverage);

#endif
