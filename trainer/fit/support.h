/* SR's table: signed support over the whole lesson, folded into a row of weights per term. */
#ifndef TRAINER_FIT_SUPPORT_H
#define TRAINER_FIT_SUPPORT_H

#include "model/term_table.h"
#include "trainer/fit/lesson.h"

struct support_settings {
    float lambda;
    float dropout;    /* as if terms were left out at random, at these odds */
    float recency;    /* how much less the oldest mail weighs than the newest, from 0 to 1 */
    float small_size; /* categories with much less mail than this aim higher; 0 for none */
    bool one_sided;   /* a score beyond its target is no error */
    unsigned passes;
};

/* Free it with term_table_release(). */
struct term_table support_fit(const struct lesson *lesson, const struct vocabulary *vocabulary,
                              const struct support_settings *settings);

#endif
