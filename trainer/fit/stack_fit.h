/* Fitting the stack's weights to held-out mail. */
#ifndef TRAINER_FIT_STACK_FIT_H
#define TRAINER_FIT_STACK_FIT_H

#include "model/score/model_data.h"
#include "trainer/fit/dataset.h"

/*
 * Sets the manifest's weights. With little held-out mail they stay near those that suit most
 * mailboxes. Without `context`, that stage's features get no weight.
 */
void stack_fit(struct model_data *data, const struct dataset *held_out, bool context);

#endif
