/*
 * The gate: compares the report of a new model with the live model's, which may be NULL. Refusals
 * have the status GATE_REFUSED.
 */
#ifndef TRAINER_RETRAIN_GATE_H
#define TRAINER_RETRAIN_GATE_H

#include <jansson.h>

#include "model/base/failure.h"

enum {
    GATE_REFUSED = EX_UNAVAILABLE
};

/* Needs only the counts of messages, so it can come before the fit. Warns of lesser losses. */
bool gate_check_size(const json_t *live, const json_t *report, struct failure *failure);
bool gate_check_quality(const json_t *live, const json_t *report, struct failure *failure);
/* `live_coverage` is coverage_at() the configured precision, or NULL. */
bool gate_check_precision(const json_t *live_coverage, const json_t *report,
                          struct failure *failure);

/* Two standard errors of the accuracy in a report's "held_out". */
double gate_uncertainty(const json_t *held_out);

#endif
