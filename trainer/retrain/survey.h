/* Reads a model's mail for its live results, as the same users as a training would. */
#ifndef TRAINER_RETRAIN_SURVEY_H
#define TRAINER_RETRAIN_SURVEY_H

#include "trainer/eval/live.h"
#include "trainer/retrain/readers.h"

/*
 * Fills an empty `live`. `config` is that model's own. Only counts and the names of categories
 * reach this process.
 */
bool survey(const struct config *config, const struct model_entry *entry, enum occasion occasion,
            struct live *live, struct failure *failure);

#endif
