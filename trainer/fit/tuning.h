/* Choosing what varies between archives, by trial on held-out mail. */
#ifndef TRAINER_FIT_TUNING_H
#define TRAINER_FIT_TUNING_H

#include "trainer/fit/model_builder.h"

/*
 * Learns every part of a builder that has just begun, and changes the hyperparams wherever another
 * choice does clearly better on `held_out`. What the settings fix is left alone.
 */
void tuning_run(struct model_builder *builder, struct hyperparams *hyperparams,
                const struct fit_settings *settings, const struct dataset *held_out);

#endif
