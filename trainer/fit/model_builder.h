/* A model in memory. Its parts are learnt one by one, and each can be learnt again. */
#ifndef TRAINER_FIT_MODEL_BUILDER_H
#define TRAINER_FIT_MODEL_BUILDER_H

#include "trainer/fit/hyperparams.h"

struct draft {
    const struct lesson *lesson; /* borrowed */
    struct term_statistics statistics;
    struct parts parts;
    struct imcm_index index;
    struct lesson exemplars; /* the dictionary's messages */
};

void draft_begin(struct draft *draft_r, const struct lesson *lesson,
                 const struct term_census *census);
void draft_release(struct draft *draft);

/* Weights the terms and fits SR's table to `lesson`. Every other part depends on these weights. */
void draft_learn_table(struct parts *parts, const struct lesson *lesson,
                       const struct term_statistics *statistics, const struct recipe *recipe);
void draft_release_table(struct parts *parts);

/* IMCM's table, from an index. Free it with term_table_release(). */
struct term_table draft_votes(const struct draft *draft, const struct imcm_index *index,
                              const struct recipe *recipe);

/* The dictionary, the cascade's settings and naive Bayes. */
void draft_learn_rest(struct draft *draft, const struct recipe *recipe);

/* Every part, as the recipe has it. */
void draft_learn(struct draft *draft, const struct recipe *recipe);

#endif
