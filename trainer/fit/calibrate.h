/* Fitting confidence to predictions on held-out mail. */
#ifndef TRAINER_FIT_CALIBRATE_H
#define TRAINER_FIT_CALIBRATE_H

#include "model/score/model_data.h"
#include "trainer/fit/dataset.h"
#include "trainer/fit/predictions.h"

/* With few predictions or none, the result stays near what is usual for mail. */
void calibrate(struct calibration *calibration_r, enum method method, size_t category_count,
               const struct prediction *predictions, size_t count);

#endif
