#include "model/score/stack.h"

#include <math.h>
#include <string.h>

/*
 * Scores count against the message's highest: a young model's are all low and an old one's all
 * high, so that no weight would suit both. Returns the score at which a feature is a half.
 */
static float knee_of(const float *scores, size_t count)
{
    const float padding = 0.25F;
    float highest = 0;

    for (size_t i = 0; i < count; i++)
        highest = scores[i] > highest ? scores[i] : highest;
    return (highest + padding) / 2;
}

/* Steep around 0, to part the contenders from the rest, and flatter among the contenders. */
static float saturate(float score, float knee)
{
    return score / (fabsf(score) + knee);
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

            rows[entry->label][FEATURE_CLUES + recollection->clue] += (float)entry->share;
            if (recollection->clue == CLUE_SENDER)
                rows[entry->label][FEATURE_SENDER_SEEN] = 1;
        }
    }
    for (size_t clue = 0; clue < CLUES; clue++) {
        for (size_t label = 0; label < input->class_count && counts[clue] > 0; label++)
            rows[label][FEATURE_CLUES + clue] =
                sqrtf(rows[label][FEATURE_CLUES + clue] / counts[clue]);
    }
}

void stack_features(const struct stack_input *input, stack_row *rows_r)
{
    const float least_share = 0.01F;
    float sr_knee = knee_of(input->sr, input->class_count);
    float table_knee = knee_of(input->table, input->class_count);
    float per_vote = input->imcm_total > 0 ? 1 / input->imcm_total : 0;

    for (size_t label = 0; label < input->class_count; label++) {
        const stack_row row = {
            [FEATURE_SR] = saturate(input->sr[label], sr_knee),
            [FEATURE_SR_LINEAR] = input->sr[label] / (2 * sr_knee),
            [FEATURE_IMCM] = logf(least_share + per_vote * input->imcm[label]),
            [FEATURE_SIZE] = input->priors[label].size,
            [FEATURE_NONE] = label == input->category_count ? 1.0F : 0,
            [FEATURE_TABLE] = saturate(input->table[label], table_knee),
            [FEATURE_LATELY] = input->priors[label].lately,
            [FEATURE_JUST_NOW] = input->priors[label].just_now,
        };

        memcpy(rows_r[label], row, sizeof(row));
    }
    add_clues(input, rows_r);
}

void stack_probabilities(const float weights[STACK_FEATURES], const float *rows, size_t class_count,
                         float *probabilities_r)
{
    float highest = -INFINITY;
    float total = 0;

    for (size_t label = 0; label < class_count; label++) {
        float odds = 0;

        for (size_t i = 0; i < STACK_FEATURES; i++)
            odds += weights[i] * rows[label * STACK_FEATURES + i];
        probabilities_r[label] = odds;
        highest = odds > highest ? odds : highest;
    }
    for (size_t label = 0; label < class_count; label++)
        total += probabilities_r[label] = expf(probabilities_r[label] - highest);
    for (size_t label = 0; label < class_count; label++)
        probabilities_r[label] /= total;
}
