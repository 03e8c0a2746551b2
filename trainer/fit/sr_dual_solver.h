/* SR's table: signed support over the whole dataset, folded into a row of weights per term. */
#ifndef TRAINER_FIT_SR_DUAL_SOLVER_H
#define TRAINER_FIT_SR_DUAL_SOLVER_H

#include "model/score/term_table.h"
#include "trainer/fit/objective.h"

/* Free it with term_table_release(). */
struct term_table sr_table_fit(const struct dataset *dataset, const struct vocabulary *vocabulary,
                               const struct sr_table_settings *settings);

#endif
