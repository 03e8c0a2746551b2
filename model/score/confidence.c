#include "model/score/confidence.h"

#include <math.h>

enum {
    LEAST_KNOWN_WORDS = 3
};

void confidence_features(const struct calibration *calibration, const struct evidence *evidence,
                         double features_r[CONFIDENCE_FEATURES])
{
    features_r[0] = 1;
    features_r[1] = evidence->lead / calibration->typical_top;
    features_r[2] = evidence->top / calibration->typical_top - 1;
    features_r[3] = evidence->lead / (fabsf(evidence->top) + 0.1F * calibration->typical_top);
}

double confidence_of(const struct calibration *calibration, const struct evidence *evidence)
{
    double features[CONFIDENCE_FEATURES];
    double odds = 0;

    confidence_features(calibration, evidence, features);
    for (size_t i = 0; i < CONFIDENCE_FEATURES; i++)
        odds += calibration->weights[i] * features[i];
    /* A few known words in a foreign text are no evidence, whatever they say. */
    double known = evidence->known_share < calibration->least_known_share
                       ? evidence->known_share / calibration->least_known_share
                       : 1;
    return isnan(odds) ? 0 : known / (1 + exp(-odds));
}

bool confidence_for_precision(const struct calibration *calibration, double precision,
                              struct precision_point *point_r)
{
    for (size_t i = 0; i < CONFIDENCE_STEPS && calibration->trial_count > 0; i++) {
        const struct confidence_step *step = &calibration->steps[i];

        /* One more error is assumed, so that a few lucky messages promise nothing. */
        if (step->tagged > 0 && step->right >= precision * (step->tagged + 1.0)) {
            *point_r = (struct precision_point){
                .min_confidence = (double)i / CONFIDENCE_STEPS,
                .coverage = (double)step->tagged / calibration->trial_count,
                .precision = (double)step->right / step->tagged,
            };
            return true;
        }
    }
    *point_r = (struct precision_point){.min_confidence = INFINITY};
    return false;
}

float confidence_familiarity(const struct evidence *evidence)
{
    return evidence->top * evidence->topicality * evidence->topicality * evidence->topicality;
}

enum doubt confidence_doubt(const struct calibration *calibration,
                            const struct verdict_settings *settings,
                            const struct evidence *evidence)
{
    struct precision_point needed = {.min_confidence = settings->min_confidence};

    if (evidence->known_share < calibration->least_known_share)
        return DOUBT_UNFAMILIAR;
    if (evidence->known_words < LEAST_KNOWN_WORDS)
        return DOUBT_LITTLE_TEXT;
    if (confidence_familiarity(evidence) < calibration->least_familiarity)
        return DOUBT_UNFAMILIAR;
    if (settings->precision > 0)
        confidence_for_precision(calibration, settings->precision, &needed);
    return confidence_of(calibration, evidence) < needed.min_confidence ? DOUBT_LOW_CONFIDENCE
                                                                        : DOUBT_NONE;
}
