/* SR's table: signed support over the whole lesson, folded into a row of weights per term. */
#ifndef TRAINER_FIT_SR_DUAL_SOLVER_H
#define TRAINER_FIT_SR_DUAL_SOLVER_H

#include "model/score/term_table.h"
#include "trainer/fit/objective.h"

/* Free it with term_table_release(). */
struct term_table support_fit(const struct lesson *lesson, const struct vocabulary *vocabulary,
                              const struct support_settings *settings);

#endif
