#include "trainer/fit/calibrate.h"

#include <math.h>
#include <string.h>

#include "trainer/fit/algebra.h"
#include "trainer/fit/familiarity.h"

enum {
    FEATURES = CONFIDENCE_FEATURES,
};

/* What the weights tend to be, and how firmly they are held there. */
static const float usual_weights[FEATURES] = {-0.8F, 2.5F, 0, 1.8F};
static const float usual_pulls[FEATURES] = {1, 1, 1, 1};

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
        double chance = confidence_among_classes(regression->calibration, &one->evidence);
        double features[FEATURES];

        confidence_features(regression->calibration, &one->evidence, features);
        for (size_t i = 0; i < FEATURES; i++) {
            slope[i] += ((one->best == one->truth) - chance) * features[i];
            for (size_t j = 0; j < FEATURES; j++)
                curvature[i * FEATURES + j] += chance * (1 - chance) * features[i] * features[j];
        }
    }
}

static void count_steps(struct model_data *data, enum method method,
                        const struct prediction *predictions, size_t count)
{
    struct calibration *calibration = &data->manifest.calibrations[method];

    calibration->trial_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        double confidence = confidence_of(data, method, &predictions[i].evidence);

        for (size_t step = 0; predictions[i].best != NO_CATEGORY && step < CONFIDENCE_STEPS &&
                              (double)step / CONFIDENCE_STEPS <= confidence;
             step++) {
            calibration->steps[step].tagged++;
            calibration->steps[step].right += predictions[i].best == predictions[i].truth;
        }
    }
}

/* Of mail that belongs in a category. Each mean begins with one imagined message. */
static void find_typical(struct calibration *calibration, enum method method, size_t category_count,
                         const struct prediction *predictions, size_t count)
{
    double top = method == METHOD_NB ? 0.5 : 0.4;
    double known_share = 0.5;
    double messages = 1;

    for (size_t i = 0; i < count; i++) {
        if (predictions[i].truth == (int)category_count)
            continue;
        top += fmaxf(predictions[i].evidence.top, 0);
        known_share += predictions[i].evidence.known_share;
        messages++;
    }
    calibration->typical_top = (float)(top / messages);
    calibration->least_known_share = (float)(known_share / messages / 2);
}

void calibrate(struct model_data *data, enum method method, const struct dataset *held_in,
               const struct dataset *held_out, const struct prediction *predictions,
               struct familiarity_bar *bars_r)
{
    struct calibration *calibration = &data->manifest.calibrations[method];
    size_t count = dataset_size(held_out);

    find_typical(calibration, method, data->manifest.category_count, predictions, count);
    if (method == METHOD_COMBINED) {
        familiarity_set_bars(bars_r, calibration, held_in, held_out, predictions);
        data->bars = bars_r;
    } else {
        memcpy(calibration->weights, usual_weights, sizeof(usual_weights));
        newton_fit(calibration->weights, usual_pulls, FEATURES, add_predictions,
                   &(struct regression){calibration, predictions, count});
    }
    count_steps(data, method, predictions, count);
}
