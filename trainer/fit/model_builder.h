/* A model in memory. */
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

/* Every part, but the weights and SR's table if they are there already. */
void model_builder_learn(struct model_builder *builder, const struct hyperparams *hyperparams);

#endif
