#include "trainer/fit/calibrate.h"

#include <math.h>

#include "model/base/ranking.h"
#include "trainer/fit/algebra.h"
#include "trainer/fit/predictions.h"

enum {
    FEATURES = CONFIDENCE_FEATURES,
    NEWTON_STEPS = 30,
    ENOUGH_FOR_A_QUANTILE = 50,
};

/* What the weights tend to be, and how firmly they are held there. */
static const double usual_weights[FEATURES] = {-0.8, 2.5, 0, 1.8};
static const double usual_pull = 1;
static const double negligible_step = 1e-3;

/* Adds one prediction to the log likelihood's slope and curvature. */
static void add_prediction(const struct calibration *calibration,
                           const struct prediction *prediction, double *slope,
                           double curvature[FEATURES][FEATURES])
{
    double chance = confidence_of(calibration, &prediction->evidence);
    double features[FEATURES];

    confidence_features(calibration, &prediction->evidence, features);
    for (size_t i = 0; i < FEATURES; i++) {
        slope[i] += ((prediction->best == prediction->truth) - chance) * features[i];
        for (size_t j = 0; j < FEATURES; j++)
            curvature[i][j] += chance * (1 - chance) * features[i] * features[j];
    }
}

/* Logistic regression of being right, with a Gaussian prior, by Newton steps of bounded size. */
static void fit_weights(struct calibration *calibration, const struct prediction *predictions,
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
            add_prediction(calibration, &predictions[i], step, curvature);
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
    fit_weights(calibration_r, predictions, count);
    calibration_r->least_known_share = (float)(known_share / (double)(count + 1) / 2);
    calibration_r->least_familiarity = least_familiarity(category_count, predictions, count);
    count_steps(calibration_r, predictions, count);
}

enum {
    ENOUGH_PREDICTIONS = 300,
    /* The other terms may have changed the winner for one held-out message in this many. */
    TOLERATED_CHANGES = 1000,
};

/* Of the mean lead. Below it, the other terms matter to confidence even where the winner stays. */
static const double least_lead = 0.5;

static struct prediction *try_with(const struct model_data *data, float clear_lead,
                                   const struct dataset *held_out)
{
    struct model_data variant = *data;

    variant.manifest.blend = (struct blend){.clear_lead = clear_lead, .word_gain = 1};
    return predict(&variant, METHOD_SR, held_out);
}

void early_exit_choose(struct blend *blend, const struct model_data *data,
                       const struct dataset *held_out)
{
    size_t count = dataset_size(held_out);

    if (count < ENOUGH_PREDICTIONS)
        return;
    g_autofree struct prediction *early = try_with(data, 0, held_out);
    g_autofree struct prediction *full = try_with(data, INFINITY, held_out);
    g_autofree uint64_t *changed = g_new(uint64_t, count);
    size_t first_refused = count / TOLERATED_CHANGES + 1;
    size_t change_count = 0;
    double lead_sum = 0;
    double early_sum = 0;
    double full_sum = 0;

    for (uint32_t i = 0; i < count; i++) {
        if (early[i].best != full[i].best)
            changed[change_count++] = rank_make(early[i].evidence.lead, i);
        lead_sum += early[i].evidence.lead;
    }
    float clear = (float)(least_lead * lead_sum / (double)count);
    if (ranks_best(changed, change_count, first_refused) == first_refused)
        clear = MAX(clear, nextafterf(rank_score(changed[first_refused - 1]), INFINITY));

    for (size_t i = 0; i < count; i++) {
        if (early[i].evidence.lead >= clear) {
            early_sum += early[i].evidence.top;
            full_sum += full[i].evidence.top;
        }
    }
    if (early_sum > 0 && full_sum > 0) {
        blend->clear_lead = clear;
        blend->word_gain = (float)(full_sum / early_sum);
    }
}
