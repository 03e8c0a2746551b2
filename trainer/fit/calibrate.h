/* Fitting confidence to predictions on held-out mail. */
#ifndef TRAINER_FIT_CALIBRATE_H
#define TRAINER_FIT_CALIBRATE_H

#include "trainer/fit/predictions.h"

/*
 * Sets one method's calibration. With few predictions or none, it stays near what is usual for
 * mail. The combined method must come first: it also fills `bars_r`, which data->bars is to show.
 */
void calibrate(struct model_data *data, enum method method, const struct dataset *held_in,
               const struct dataset *held_out, const struct prediction *predictions,
               struct familiarity_bar *bars_r);

#endif
