/* Sparse representation: the exemplars that make up a message, and their support by category. */
#ifndef MODEL_SCORE_SR_H
#define MODEL_SCORE_SR_H

#include "model/score/abcs.h"

enum sr_rule {
    SR_RULE_SIGNED,   /* the sum of a category's coefficients */
    SR_RULE_MAX,      /* the largest of them */
    SR_RULE_L2,       /* their length */
    SR_RULE_RESIDUAL, /* how much of the message's length they account for */
    SR_RULES,
};

struct sr_settings {
    uint32_t rule;
    uint32_t shortlist; /* exemplars to solve over, or 0 for the whole dictionary */
    struct abcs_settings abcs;
};

/* Working memory for one thread, and the last solution. Starts zeroed. */
struct sr_solver {
    const uint32_t *exemplars;
    const float *beta;
    size_t count;

    struct neighbour_search search;
    struct scratch chosen, vectors, by_word, abcs;
};

/* Writes each category's support under the settings' rule. Fails only when out of memory. */
bool sr_solve(struct sr_solver *solver, const struct dictionary *dictionary,
              const struct sr_settings *settings, const struct query *query, float *support_r,
              size_t category_count);
void sr_solver_release(struct sr_solver *solver);

bool sr_settings_are_valid(const struct sr_settings *settings);

#endif
