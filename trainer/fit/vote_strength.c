/* Stochastic gradient descent on the log loss of softmax(counters / K), over the scales alone. */
#include "trainer/fit/vote_strength.h"

#include <math.h>

#include "model/score/scorer.h"

enum {
    PASSES = 2,
    MESSAGE_LIMIT = 50 * 1000,
};

static const float first_rate = 14;
/* A message that is already this sure of its category teaches nothing. */
static const float settled = 0.02F;

/* Turns counters into the truth less each category's chance. */
static void find_errors(float *counters, size_t category_count, size_t votes, uint32_t truth)
{
    float top = counters[scores_winner(counters, category_count, NO_CATEGORY)];
    float total = 0;

    for (size_t i = 0; i < category_count; i++)
        total += counters[i] = expf((counters[i] - top) / (float)votes);
    for (size_t i = 0; i < category_count; i++)
        counters[i] = (float)(i == truth) - counters[i] / total;
}

void vote_strength_learn(struct term_table *table, size_t votes, const struct dataset *dataset,
                         const struct vocabulary *vocabulary)
{
    struct dataset sample = dataset_sample(dataset, MESSAGE_LIMIT);
    g_autofree float *values = g_new(float, dataset->bags->largest + 1);
    size_t count = dataset_size(&sample);
    float errors[TABLE_SUMS];

    for (size_t step = 0; step < PASSES * count; step++) {
        const struct example *example = dataset_example(&sample, step % count);
        const struct bag *bag = dataset_bag(&sample, step % count);
        size_t pass = step / count;
        float rate = first_rate * MIN(example->weight, 1) / (float)((pass + 1) * votes);

        bag_weigh_words(bag, vocabulary, values);
        term_table_sum(table, bag->entries, values, bag->kind_ends[TERM_WORD], errors);
        find_errors(errors, table->category_count, votes, example->category);
        if (errors[example->category] < settled)
            continue;
        for (uint32_t at = 0; at < bag->kind_ends[TERM_WORD]; at++) {
            uint32_t word = entry_column(bag->entries[at]);

            if (word < table->row_count) {
                float *scale = (float *)term_table_scale(table, word);
                float moved = *scale + rate * values[at] * term_table_dot(table, word, errors);

                *scale = MAX(moved, 0);
            }
        }
    }
    dataset_release(&sample);
}
