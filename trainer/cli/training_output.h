/* A training as the operator sees it: progress and warnings on stderr, and the rest on stdout. */
#ifndef TRAINER_CLI_TRAINING_OUTPUT_H
#define TRAINER_CLI_TRAINING_OUTPUT_H

#include "trainer/retrain/retrain.h"

extern const struct retrain_observer training_as_text, training_as_json;

void training_print_waiting(const char *model);
void coverage_print(const struct coverage *coverage);

#endif
