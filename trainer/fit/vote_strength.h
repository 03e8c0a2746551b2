/*
 * How loudly each word casts its IMCM votes. Everyday words all lean to the category with the most
 * typical documents, and together they outvote the telling ones; this quietens them.
 */
#ifndef TRAINER_FIT_VOTE_STRENGTH_H
#define TRAINER_FIT_VOTE_STRENGTH_H

#include "model/score/term_table.h"
#include "trainer/fit/dataset.h"

/* Learns each row's scale, never negative, in a built table whose rows hold `votes` votes. */
void vote_strength_learn(struct term_table *table, size_t votes, const struct dataset *dataset,
                         const struct vocabulary *vocabulary);

#endif
