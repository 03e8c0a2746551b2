/* What SR's table is fitted to: how much each message and term counts, and the target scores. */
#ifndef TRAINER_FIT_OBJECTIVE_H
#define TRAINER_FIT_OBJECTIVE_H

#include "trainer/fit/dataset.h"

struct sr_table_settings {
    float lambda;
    float dropout; /* as if terms were left out at random, at these odds */
    float balance; /* from 0, where every message weighs the same, to 1, where every class does */
    float recency; /* the newest mail weighs this much more than 1 */
    float small_size; /* categories with much less mail than this aim higher; 0 for none */
    bool one_sided;   /* a score beyond its target is no error */
    unsigned passes;
    uint32_t context_word_rows; /* 0 for the text's table; see bag_context_rows() */
};

struct objective {
    float *lambdas;                 /* by message: λ over its weight */
    float *step_sizes;              /* by term: λ over its whole penalty */
    float own_targets[CLASS_LIMIT]; /* for a message in its own category */
    float other_target;
    bool has_intercept[SCRIPTS];
};

/* One message, as the table sees it. */
struct table_input {
    const uint32_t *entries;
    float *values;
    size_t count;
    uint32_t *room; /* for entries that the bag does not hold as they are */
};

struct table_input table_input_new(const struct dataset *dataset);
void table_input_read(struct table_input *input, const struct bag *bag,
                      const struct vocabulary *vocabulary,
                      const struct sr_table_settings *settings);
void table_input_release(struct table_input *input);
size_t table_row_count(const struct vocabulary *vocabulary,
                       const struct sr_table_settings *settings);

void objective_set(struct objective *objective_r, const struct dataset *dataset,
                   const struct vocabulary *vocabulary, const struct sr_table_settings *settings);
void objective_release(struct objective *objective);

#endif
