/* Mail in; a staged version and its report out. This is all the work that needs no privilege. */
#ifndef TRAINER_RETRAIN_LEARN_H
#define TRAINER_RETRAIN_LEARN_H

#include "trainer/retrain/readers.h"
#include "trainer/retrain/retrain.h"

/* What a version's files say. It holds no pointers, so that a child process can send it. */
struct model_facts {
    char id[MODEL_ID_SIZE];
    struct coverage coverage; /* at the configured precision */
};

/* Verifies the model in an open version folder. */
bool learn_facts(int version_folder, const struct verdict_settings *verdict,
                 struct model_facts *facts_r, struct failure *failure);

/*
 * Fills the store's staging folder, and fails unless that may be published. `live` is all zero
 * unless the live version is whole. Either way the caller clears the report.
 */
bool learn(const struct retraining *retraining, const struct store *store,
           const struct model_facts *live, struct readers *readers,
           struct training_report *report_r, struct failure *failure);

#endif
