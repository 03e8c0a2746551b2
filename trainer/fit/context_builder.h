/* The context stage's parts: the classes' priors, the history and the context table. */
#ifndef TRAINER_FIT_CONTEXT_BUILDER_H
#define TRAINER_FIT_CONTEXT_BUILDER_H

#include "model/score/model_data.h"
#include "trainer/fit/objective.h"

/*
 * Sets `priors` and `history`, and takes the weight from addresses that name a class, so that no
 * table rests on them.
 */
void history_build(struct model_data *data, const struct dataset *dataset);

/* Sets `context`. It has no rows if nearly all the mail is between the same few addresses. */
void context_table_fit(struct model_data *data, const struct dataset *dataset,
                       const struct sr_table_settings *settings);

void context_release(struct model_data *data);

#endif
