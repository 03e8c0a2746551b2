#include "trainer/fit/calibrate.h"

#include <math.h>
#include <string.h>

#include "model/base/ranking.h"
#include "trainer/fit/algebra.h"
#include "trainer/fit/predictions.h"

enum {
    FEATURES = CONFIDENCE_FEATURES,
    ENOUGH_FOR_A_QUANTILE = 50,
};

/* What the weights tend to be, and how firmly they are held there. */
static const float usual_weights[FEATURES] = {-0.8F, 2.5F, 0, 1.8F};
static const double usual_pull = 1;

struct regression {
    const struct calibration *calibration; /* holds the weights */
    const struct prediction *predictions;
    size_t count;
};

/* Logistic regression of being right. */
static void add_predictions(const void *context, const float *weights G_GNUC_UNUSED, double *slope,
                            double *curvature)
{
    const struct regression *regression = context;
    const struct prediction *end = regression->predictions + regression->count;

    for (const struct prediction *one = regression->predictions; one < end; one++) {
        double chance = confidence_of(regression->calibration, &one->evidence);
        double features[FEATURES];

        confidence_features(regression->calibration, &one->evidence, features);
        for (size_t i = 0; i < FEATURES; i++) {
            slope[i] += ((one->best == one->truth) - chance) * features[i];
            for (size_t j = 0; j < FEATURES; j++)
                curvature[i * FEATURES + j] += chance * (1 - chance) * features[i] * features[j];
        }
    }
}

/*
 * No foreign mail is at hand, so the bar is set by how much of our own it turns away. Foreign mail
 * leans to some category by chance, and the fewer there are, the further: two categories must give
 * up a fifth of their held-out mail, and many a twentieth. Mail that is all alike gives up less.
 */
static float least_familiarity(size_t category_count, const struct prediction *predictions,
                               size_t count)
{
    const float lowest = 0.12F; /* of the median */
    const float highest = 0.62F;
    float given_up = 0.045F + 0.17F * powf((float)(category_count - 1), -1.5F);
    g_autofree uint64_t *ranks = g_new(uint64_t, count);

    if (count == 0)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = rank_make(confidence_familiarity(&predictions[i].evidence), i);
    ranks_best(ranks, count, count);
    float median = MAX(rank_score(ranks[count / 2]), 0);
    float bar = count < ENOUGH_FOR_A_QUANTILE
                    ? 0
                    : rank_score(ranks[(size_t)((1 - given_up) * (float)count)]);
    return CLAMP(bar, lowest * median, highest * median);
}

static void count_steps(struct calibration *calibration, const struct prediction *predictions,
                        size_t count)
{
    const struct verdict_settings any_confidence = {0};

    calibration->trial_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        double confidence = confidence_of(calibration, &predictions[i].evidence);

        if (confidence_doubt(calibration, &any_confidence, &predictions[i].evidence) != DOUBT_NONE)
            continue;
        for (size_t step = 0;
             step < CONFIDENCE_STEPS && (double)step / CONFIDENCE_STEPS <= confidence; step++) {
            calibration->steps[step].tagged++;
            calibration->steps[step].right += predictions[i].best == predictions[i].truth;
        }
    }
}

void calibrate(struct calibration *calibration_r, enum method method, size_t category_count,
               const struct prediction *predictions, size_t count)
{
    /* Each mean begins with one imagined message, which is all that a tiny archive has. */
    double top = method == METHOD_NB ? 0.5 : 0.4;
    double known_share = 0.5;

    for (size_t i = 0; i < count; i++) {
        top += fmaxf(predictions[i].evidence.top, 0);
        known_share += predictions[i].evidence.known_share;
    }
    *calibration_r = (struct calibration){.typical_top = (float)(top / (double)(count + 1))};
    memcpy(calibration_r->weights, usual_weights, sizeof(usual_weights));
    if (method != METHOD_COMBINED)
        newton_fit(calibration_r->weights, FEATURES, usual_pull, add_predictions,
                   &(struct regression){calibration_r, predictions, count});
    calibration_r->least_known_share = (float)(known_share / (double)(count + 1) / 2);
    calibration_r->least_familiarity = least_familiarity(category_count, predictions, count);
    count_steps(calibration_r, predictions, count);
}
