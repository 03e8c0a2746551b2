/* Multinomial naive Bayes over words, with add-one smoothing: Sainath et al., section 3. */
#ifndef TRAINER_FIT_BAYES_H
#define TRAINER_FIT_BAYES_H

#include "model/score/model_data.h"
#include "trainer/fit/dataset.h"

/* Sets `bayes` and `bayes_categories`, which the caller frees, from the model's vocabulary. */
void bayes_fit(struct model_data *data, const struct dataset *dataset);

#endif
