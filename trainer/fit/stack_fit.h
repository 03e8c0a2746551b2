/* Fitting the stack's weights to held-out mail. */
#ifndef TRAINER_FIT_STACK_FIT_H
#define TRAINER_FIT_STACK_FIT_H

#include "trainer/fit/hyperparams.h"

/*
 * Sets the manifest's weights. With little held-out mail they stay near those that suit most
 * mailboxes.
 */
void stack_fit(struct model_data *data, const struct dataset *held_out,
               const struct hyperparams *hyperparams);

#endif
