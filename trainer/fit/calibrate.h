/* Fitting confidence to attempts on held-out mail. */
#ifndef TRAINER_FIT_CALIBRATE_H
#define TRAINER_FIT_CALIBRATE_H

#include "trainer/fit/predictions.h"

/* With few attempts or none, the result stays near what is usual for mail. */
void calibrate(struct calibration *calibration_r, enum method method, size_t category_count,
               const struct attempt *attempts, size_t count);

#endif
