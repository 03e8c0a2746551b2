#include "model/score/stack.h"

#include <math.h>
#include <string.h>

/* Like a logarithm for scores well above this, and linear around 0. */
static float compress(float score)
{
    const float knee = 0.05F;

    return copysignf(logf(1 + fabsf(score) / knee), score);
}

/* A clue's feature is the square root of the class's mean share over the clue's keys. */
static void add_clues(const struct stack_input *input, stack_row *rows)
{
    float counts[CLUES] = {0};

    for (size_t i = 0; i < input->recollection_count; i++) {
        const struct recollection *recollection = &input->recollections[i];

        counts[recollection->clue] += HISTORY_WHOLE;
        for (size_t j = 0; j < recollection->found.count; j++) {
            const struct history_entry *entry = &recollection->found.entries[j];

            rows[entry->class][FEATURE_CLUES + recollection->clue] += (float)entry->share;
            if (recollection->clue == CLUE_SENDER)
                rows[entry->class][FEATURE_SENDER_SEEN] = 1;
        }
    }
    for (size_t clue = 0; clue < CLUES; clue++) {
        for (size_t class = 0; class < input->class_count && counts[clue] > 0; class ++)
            rows[class][FEATURE_CLUES + clue] =
                sqrtf(rows[class][FEATURE_CLUES + clue] / counts[clue]);
    }
}

void stack_features(const struct stack_input *input, stack_row *rows_r)
{
    const float least_share = 0.01F;
    float per_vote = input->imcm_total > 0 ? 1 / input->imcm_total : 0;

    for (size_t class = 0; class < input->class_count; class ++) {
        const stack_row row = {
            [FEATURE_SR] = compress(input->sr[class]),
            [FEATURE_SR_LINEAR] = input->sr[class],
            [FEATURE_IMCM] = logf(least_share + per_vote * input->imcm[class]),
            [FEATURE_SOLVER] = input->solver != NULL ? compress(input->solver[class]) : 0,
            [FEATURE_SIZE] = input->priors[class].size,
            [FEATURE_NONE] = class == input->category_count ? 1.0F : 0,
            [FEATURE_TABLE] = compress(input->table[class]),
            [FEATURE_TABLE_LINEAR] = input->table[class],
            [FEATURE_LATELY] = input->priors[class].lately,
            [FEATURE_JUST_NOW] = input->priors[class].just_now,
        };

        memcpy(rows_r[class], row, sizeof(row));
    }
    add_clues(input, rows_r);
}

void stack_probabilities(const float weights[STACK_FEATURES], const float *rows, size_t class_count,
                         float *probabilities_r)
{
    float highest = -INFINITY;
    float total = 0;

    for (size_t class = 0; class < class_count; class ++) {
        float odds = 0;

        for (size_t i = 0; i < STACK_FEATURES; i++)
            odds += weights[i] * rows[class * STACK_FEATURES + i];
        probabilities_r[class] = odds;
        highest = odds > highest ? odds : highest;
    }
    for (size_t class = 0; class < class_count; class ++)
        total += probabilities_r[class] = expf(probabilities_r[class] - highest);
    for (size_t class = 0; class < class_count; class ++)
        probabilities_r[class] /= total;
}
