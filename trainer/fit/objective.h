/* What SR's table is fitted to: how much each message and term counts, and the target scores. */
#ifndef TRAINER_FIT_OBJECTIVE_H
#define TRAINER_FIT_OBJECTIVE_H

#include "trainer/fit/dataset.h"

struct sr_table_settings {
    float lambda;
    float dropout;    /* as if terms were left out at random, at these odds */
    float recency;    /* how much less the oldest mail weighs than the newest, from 0 to 1 */
    float small_size; /* categories with much less mail than this aim higher; 0 for none */
    bool one_sided;   /* a score beyond its target is no error */
    unsigned passes;
};

struct objective {
    float *lambdas;                    /* by message: λ over its weight */
    float *step_sizes;                 /* by term: λ over its whole penalty */
    float own_targets[CATEGORY_LIMIT]; /* for a message in its own category */
    float other_target;
    bool has_intercept[SCRIPTS];
};

void objective_set(struct objective *objective_r, const struct dataset *dataset,
                   const struct vocabulary *vocabulary, const struct sr_table_settings *settings);
void objective_release(struct objective *objective);

#endif
