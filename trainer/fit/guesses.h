/* Spreading the labels that people gave to the mail that has none. */
#ifndef TRAINER_FIT_GUESSES_H
#define TRAINER_FIT_GUESSES_H

#include "trainer/fit/model_builder.h"
#include "trainer/fit/semantic_space.h"

struct guesser {
    struct corpus *corpus; /* the examples that are marked `guessed` have no label */
    size_t label_count;    /* the classes that people filed mail in */
    struct semantic_space space;

    /* Borrowed, and set once the terms are counted. */
    const struct vocabulary_builder *terms;
    const struct bags *bags;
    const struct hyperparams *hyperparams;
};

/* SR's table alone, as a model. Free it with table_model_release(). */
struct model_data table_model_learn(const struct guesser *guesser, const struct dataset *dataset);
void table_model_release(struct model_data *model);

/* Gives each example of `pile` a class and a weight, up to `weight`. */
void guesses_make(const struct guesser *guesser, const struct model_data *model,
                  const struct dataset *labelled, const struct dataset *pile, float weight);

#endif
