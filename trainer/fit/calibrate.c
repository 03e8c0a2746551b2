#include "trainer/fit/calibrate.h"

#include <math.h>

#include "model/base/ranking.h"
#include "trainer/fit/algebra.h"

enum {
    FEATURES = CONFIDENCE_FEATURES,
    NEWTON_STEPS = 30,
    ENOUGH_FOR_A_QUANTILE = 50,
};

/* What the weights tend to be, and how firmly they are held there. */
static const double usual_weights[FEATURES] = {-0.8, 2.5, 0, 1.8};
static const double usual_pull = 1;
static const double negligible_step = 1e-3;

/* Adds one attempt to the log likelihood's slope and curvature. */
static void add_attempt(const struct calibration *calibration, const struct attempt *attempt,
                        double *slope, double curvature[FEATURES][FEATURES])
{
    double chance = confidence_of(calibration, &attempt->evidence);
    double features[FEATURES];

    confidence_features(calibration, &attempt->evidence, features);
    for (size_t i = 0; i < FEATURES; i++) {
        slope[i] += (attempt->right - chance) * features[i];
        for (size_t j = 0; j < FEATURES; j++)
            curvature[i][j] += chance * (1 - chance) * features[i] * features[j];
    }
}

/* Logistic regression of being right, with a Gaussian prior, by Newton steps of bounded size. */
static void fit_weights(struct calibration *calibration, const struct attempt *attempts,
                        size_t count)
{
    double longest = 1;

    for (size_t i = 0; i < FEATURES; i++)
        calibration->weights[i] = (float)usual_weights[i];
    for (int round = 0; round < NEWTON_STEPS && longest > negligible_step; round++) {
        double curvature[FEATURES][FEATURES] = {0};
        double step[FEATURES];

        for (size_t i = 0; i < FEATURES; i++) {
            step[i] = usual_pull * (usual_weights[i] - calibration->weights[i]);
            curvature[i][i] = usual_pull;
        }
        for (size_t i = 0; i < count; i++)
            add_attempt(calibration, &attempts[i], step, curvature);
        if (!algebra_solve(curvature[0], step, FEATURES))
            return;
        longest = 0;
        for (size_t i = 0; i < FEATURES; i++)
            longest = fmax(longest, fabs(step[i]));
        for (size_t i = 0; i < FEATURES; i++)
            calibration->weights[i] += (float)(step[i] / fmax(longest, 1));
    }
}

/*
 * No foreign mail is at hand, so the bar is set by how much of our own it turns away. Foreign mail
 * leans to some category by chance, and the fewer there are, the further: two categories must give
 * up a fifth of their held-out mail, and many a twentieth. Mail that is all alike gives up less.
 */
static float least_familiarity(size_t category_count, const struct attempt *attempts, size_t count)
{
    const float lowest = 0.12F; /* of the median */
    const float highest = 0.62F;
    float given_up = 0.045F + 0.17F * powf((float)(category_count - 1), -1.5F);
    g_autofree uint64_t *ranks = g_new(uint64_t, count);

    if (count == 0)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = rank_make(confidence_familiarity(&attempts[i].evidence), i);
    ranks_best(ranks, count, count);
    float median = MAX(rank_score(ranks[count / 2]), 0);
    float bar = count < ENOUGH_FOR_A_QUANTILE
                    ? 0
                    : rank_score(ranks[(size_t)((1 - given_up) * (float)count)]);
    return CLAMP(bar, lowest * median, highest * median);
}

static void count_steps(struct calibration *calibration, const struct attempt *attempts,
                        size_t count)
{
    const struct verdict_settings any_confidence = {0};

    calibration->trial_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        double confidence = confidence_of(calibration, &attempts[i].evidence);

        if (confidence_doubt(calibration, &any_confidence, &attempts[i].evidence) != DOUBT_NONE)
            continue;
        for (size_t step = 0;
             step < CONFIDENCE_STEPS && (double)step / CONFIDENCE_STEPS <= confidence; step++) {
            calibration->steps[step].tagged++;
            calibration->steps[step].right += attempts[i].right;
        }
    }
}

void calibrate(struct calibration *calibration_r, enum method method, size_t category_count,
               const struct attempt *attempts, size_t count)
{
    /* Each mean begins with one imagined message, which is all that a tiny archive has. */
    double top = method == METHOD_NB ? 0.5 : 0.4;
    double known_share = 0.5;

    for (size_t i = 0; i < count; i++) {
        top += fmaxf(attempts[i].evidence.top, 0);
        known_share += attempts[i].evidence.known_share;
    }
    *calibration_r = (struct calibration){.typical_top = (float)(top / (double)(count + 1))};
    fit_weights(calibration_r, attempts, count);
    calibration_r->least_known_share = (float)(known_share / (double)(count + 1) / 2);
    calibration_r->least_familiarity = least_familiarity(category_count, attempts, count);
    count_steps(calibration_r, attempts, count);
}
