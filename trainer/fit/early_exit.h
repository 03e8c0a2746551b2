/* When a message's words alone may settle it, so that its other terms are not looked up. */
#ifndef TRAINER_FIT_EARLY_EXIT_H
#define TRAINER_FIT_EARLY_EXIT_H

#include "model/score/model_data.h"
#include "trainer/fit/dataset.h"

/* Sets `clear_lead` and `word_gain`, unless there is too little held-out mail to judge by. */
void early_exit_choose(struct blend *blend, const struct parts *parts,
                       const struct lesson *held_out);

#endif
