/* What the model does about mail that belongs in no category. */
#ifndef TRAINER_FIT_FAMILIARITY_H
#define TRAINER_FIT_FAMILIARITY_H

#include "trainer/fit/predictions.h"

/* Both take the combined method's predictions for `held_out`. */

/* Writes a bar for each category. */
void familiarity_set_bars(struct familiarity_bar *bars_r, const struct calibration *calibration,
                          const struct dataset *held_in, const struct dataset *held_out,
                          const struct prediction *predictions);

/* Whether the inbox is mostly newer than what was filed, or much like it. */
bool inbox_looks_unsorted(const struct dataset *held_out, const struct prediction *predictions);

#endif
