/* `train --all`: several models at once, in processes of their own, with their output kept apart.
 */
#ifndef TRAINER_CLI_TRAIN_ALL_H
#define TRAINER_CLI_TRAIN_ALL_H

#include "trainer/retrain/retrain.h"

/* Trains every configured model as `retraining` says. One failure does not stop the rest. */
bool train_all(const struct retraining *retraining, struct failure *failure);

#endif
