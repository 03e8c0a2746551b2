/* Fitting confidence to held-out outcomes. */
#ifndef TRAINER_FIT_CALIBRATE_H
#define TRAINER_FIT_CALIBRATE_H

#include "trainer/fit/trials.h"

/* With few outcomes or none, the result stays near what is usual for mail. */
void calibrate(struct calibration *calibration_r, enum method method,
               const struct outcome *outcomes, size_t count);

#endif
