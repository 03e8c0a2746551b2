/* The cascade's two early exits: from what lead a message's words, or its opening, are enough. */
#ifndef TRAINER_FIT_EXITS_H
#define TRAINER_FIT_EXITS_H

#include "model/score/model_data.h"
#include "trainer/fit/dataset.h"

/* Sets them in the manifest, but leaves one closed if too little held-out mail could take it. */
void exits_choose(struct model_data *data, const struct dataset *held_out);

#endif
