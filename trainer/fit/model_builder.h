/* A model in memory. Its parts are learnt one by one, and each can be learnt again. */
#ifndef TRAINER_FIT_MODEL_BUILDER_H
#define TRAINER_FIT_MODEL_BUILDER_H

#include "trainer/fit/hyperparams.h"

struct model_builder {
    const struct dataset *dataset; /* borrowed */
    struct term_statistics statistics;
    struct model_data data;
    struct imcm_index index;
    struct dataset exemplars; /* the dictionary's messages */
};

void model_builder_begin(struct model_builder *builder_r, const struct dataset *dataset,
                         const struct vocabulary_builder *terms);
void model_builder_release(struct model_builder *builder);

/* Weights the terms and fits SR's table to `dataset`. Every other part depends on these weights. */
void model_builder_learn_table(struct model_data *data, const struct dataset *dataset,
                               const struct term_statistics *statistics,
                               const struct hyperparams *hyperparams);
void model_builder_release_table(struct model_data *data);

/* IMCM's table, from an index. Free it with term_table_release(). */
struct term_table model_builder_votes(const struct model_builder *builder,
                                      const struct imcm_index *index,
                                      const struct hyperparams *hyperparams);

/* The dictionary, the cascade's settings and naive Bayes. */
void model_builder_learn_rest(struct model_builder *builder, const struct hyperparams *hyperparams);

/* Every part, as the hyperparams have it. */
void model_builder_learn(struct model_builder *builder, const struct hyperparams *hyperparams);

#endif
