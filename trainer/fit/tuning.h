/* Choosing what varies between archives, by trial on held-out mail. */
#ifndef TRAINER_FIT_TUNING_H
#define TRAINER_FIT_TUNING_H

#include "trainer/fit/model_builder.h"

/*
 * Changes the hyperparams wherever another choice does clearly better on `held_out`. The builder
 * must have just begun, and may be left with the winner's weights and table.
 */
void tuning_run(struct model_builder *builder, struct hyperparams *hyperparams,
                const struct dataset *held_out);

#endif
