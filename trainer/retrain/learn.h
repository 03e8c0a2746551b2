/* Mail in; a staged version and its report out. This is all the work that needs no privilege. */
#ifndef TRAINER_RETRAIN_LEARN_H
#define TRAINER_RETRAIN_LEARN_H

#include "trainer/retrain/facts.h"
#include "trainer/retrain/retrain.h"

/* What is to be done in the model folder. It holds no pointers, so that a child can send it. */
struct proposal {
    enum retrain_result result;
    struct retention retention;
};

/*
 * Fills the store's staging folder, and applies the gate. `failure` says why for RETRAIN_FAILED and
 * RETRAIN_WITHDRAWN. Whatever the result, the caller clears the report.
 */
void learn(const struct retraining *retraining, const struct store *store,
           const struct model_facts *live, struct readers *readers,
           struct training_report *report_r, struct proposal *proposal_r, struct failure *failure);

#endif
