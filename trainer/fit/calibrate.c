#include "trainer/fit/calibrate.h"

#include <math.h>

enum {
    DESCENT_ROUNDS = 200
};

/* What the weights tend to be; the outcomes pull them away from here. */
static const double usual_weights[CONFIDENCE_FEATURES] = {-0.5, 6, 0.5, 0};
static const double usual_pull = 0.5;

struct point {
    double features[CONFIDENCE_FEATURES];
    double odds;
    bool right;
};

/* One weight's Newton step. False if it has settled. */
static bool adjust(double *weights, size_t which, struct point *points, size_t count)
{
    double slope = usual_pull * (weights[which] - usual_weights[which]);
    double curvature = usual_pull;

    for (size_t i = 0; i < count; i++) {
        double chance = 1 / (1 + exp(-points[i].odds));
        double feature = points[i].features[which];

        slope += (chance - points[i].right) * feature;
        curvature += chance * (1 - chance) * feature * feature;
    }
    double step = CLAMP(-slope / curvature, -1, 1);
    weights[which] += step;
    for (size_t i = 0; i < count; i++)
        points[i].odds += step * points[i].features[which];
    return fabs(step) > 1e-3;
}

/* Logistic regression of being right, by coordinate descent, with a Gaussian prior. */
static void fit_weights(struct calibration *calibration, const struct outcome *outcomes,
                        size_t count)
{
    g_autofree struct point *points = g_new0(struct point, count);
    double weights[CONFIDENCE_FEATURES];
    bool moving = true;

    for (size_t i = 0; i < count; i++) {
        confidence_features(calibration, &outcomes[i].evidence, points[i].features);
        points[i].right = outcomes[i].right;
        for (size_t j = 0; j < CONFIDENCE_FEATURES; j++)
            points[i].odds += usual_weights[j] * points[i].features[j];
    }
    memcpy(weights, usual_weights, sizeof(weights));
    for (int round = 0; round < DESCENT_ROUNDS && moving; round++) {
        moving = false;
        for (size_t j = 0; j < CONFIDENCE_FEATURES; j++)
            moving |= adjust(weights, j, points, count);
    }
    for (size_t j = 0; j < CONFIDENCE_FEATURES; j++)
        calibration->weights[j] = (float)weights[j];
}

static void count_steps(struct calibration *calibration, const struct outcome *outcomes,
                        size_t count)
{
    const struct verdict_settings any_confidence = {0};

    calibration->trial_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        double confidence = confidence_of(calibration, &outcomes[i].evidence);

        if (confidence_doubt(calibration, &any_confidence, &outcomes[i].evidence) != DOUBT_NONE)
            continue;
        for (size_t step = 0;
             step < CONFIDENCE_STEPS && (double)step / CONFIDENCE_STEPS <= confidence; step++) {
            calibration->steps[step].tagged++;
            calibration->steps[step].right += outcomes[i].right;
        }
    }
}

void calibrate(struct calibration *calibration_r, enum method method,
               const struct outcome *outcomes, size_t count)
{
    double top = 0.3;
    double known_share = 0.5;

    (void)method;
    for (size_t i = 0; i < count; i++) {
        top += fmaxf(outcomes[i].evidence.top, 0);
        known_share += outcomes[i].evidence.known_share;
    }
    *calibration_r = (struct calibration){
        .typical_top = (float)(top / (double)(count + 1)),
        .least_known_share = (float)(known_share / (double)(count + 1) / 2),
    };
    calibration_r->least_top = (float)0.3 * calibration_r->typical_top;
    fit_weights(calibration_r, outcomes, count);
    count_steps(calibration_r, outcomes, count);
}
