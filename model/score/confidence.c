#include "model/score/confidence.h"

#include <float.h>
#include <math.h>

#include "model/score/model_data.h"

void evidence_from_words(struct evidence *evidence, const struct vocabulary *vocabulary,
                         const struct bag *bag)
{
    const float *damped = bag_damped_counts();
    uint32_t one_word = vocabulary->shape.zone_counts[0][ZONE_BODY];
    uint32_t word_count = vocabulary_word_count(vocabulary);
    uint32_t unknown_total = bag->unknown_total;
    uint32_t known_words = 0;
    float prominence = 0;
    float weight = 0;

    for (uint32_t i = 0; i < bag->kind_ends[TERM_WORD]; i++) {
        uint32_t word = entry_column(bag->entries[i]);
        uint32_t amount = entry_amount(bag->entries[i]);
        /* Once in billions of look-ups, a word's key finds another kind of term. */
        struct word_profile profile =
            word < word_count ? vocabulary->profiles[word] : (struct word_profile){0};
        float word_weight = damped[amount] * (float)profile.rarity;

        weight += word_weight;
        prominence += word_weight * (float)profile.prominence;
        known_words += profile.rarity > 0;
        unknown_total += profile.rarity > 0 ? 0 : amount;
    }
    weight += (float)unknown_total / (float)one_word * damped[one_word] * UINT8_MAX;
    evidence->known_words = known_words;
    evidence->known_share =
        bag->word_total > 0 ? 1 - (float)unknown_total / (float)bag->word_total : 1;
    evidence->topicality = weight > 0 ? prominence / weight / UINT8_MAX : 0;
}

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

double confidence_among_classes(const struct calibration *calibration,
                                const struct evidence *evidence)
{
    double features[CONFIDENCE_FEATURES];
    double odds = 0;

    if (evidence->probability >= 0)
        return evidence->probability;
    confidence_features(calibration, evidence, features);
    for (size_t i = 0; i < CONFIDENCE_FEATURES; i++)
        odds += calibration->weights[i] * features[i];
    return 1 / (1 + exp(-odds));
}

static float familiarity_of(const struct calibration *calibration,
                            const struct familiarity_bar *bar, const struct evidence *evidence)
{
    float ratio = bar->topicality > 0 ? evidence->topicality / bar->topicality : 1;

    return fmaxf(evidence->top, 0) / calibration->typical_top * ratio * ratio * ratio;
}

/* A few known words in a foreign text are no evidence, whatever they say. */
static double chance_of_any(const struct model_data *data, enum method method,
                            const struct evidence *evidence)
{
    const double steepness = 4;
    const double belonging_gain = 8;
    const struct calibration *calibration = &data->manifest.calibrations[method];
    double known = evidence->known_share < calibration->least_known_share
                       ? evidence->known_share / calibration->least_known_share
                       : 1;

    if (data->bars == NULL)
        return known;

    const struct familiarity_bar *bar = &data->bars[evidence->winner];
    double familiarity = FLT_MIN + familiarity_of(calibration, bar, evidence) *
                                       (1 + belonging_gain * evidence->belonging);

    return known / (1 + pow(bar->least / familiarity, steepness));
}

double confidence_of(const struct model_data *data, enum method method,
                     const struct evidence *evidence)
{
    double confidence = confidence_among_classes(&data->manifest.calibrations[method], evidence) *
                        chance_of_any(data, method, evidence);

    if (data->bars != NULL && evidence->known_words < LEAST_KNOWN_WORDS)
        confidence *= (double)evidence->known_words / LEAST_KNOWN_WORDS;
    /* A forged model's numbers may be anything. */
    return confidence > 0 ? fmin(confidence, 1) : 0;
}

bool confidence_for_precision(const struct model_data *data, enum method method, double precision,
                              struct precision_point *point_r)
{
    const struct calibration *calibration = &data->manifest.calibrations[method];
    /* Held-out mail cannot show the foreign mail that lies below a half. Format 1 bars that. */
    size_t first = data->bars != NULL ? CONFIDENCE_STEPS / 2 : 0;

    for (size_t i = first; i < CONFIDENCE_STEPS && calibration->trial_count > 0; i++) {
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

/* Format 1 has hard bars, where later ones lower the confidence. */
static enum doubt doubt_in_format_1(const struct calibration *calibration,
                                    const struct evidence *evidence, bool confident)
{
    float topicality = evidence->topicality;

    if (evidence->known_share < calibration->least_known_share)
        return DOUBT_UNFAMILIAR;
    if (evidence->known_words < LEAST_KNOWN_WORDS)
        return DOUBT_LITTLE_TEXT;
    if (evidence->top * topicality * topicality * topicality < calibration->least_familiarity)
        return DOUBT_UNFAMILIAR;
    return confident ? DOUBT_NONE : DOUBT_LOW_CONFIDENCE;
}

enum doubt confidence_doubt(const struct model_data *data, const struct verdict_settings *settings,
                            const struct evidence *evidence)
{
    const struct calibration *calibration = &data->manifest.calibrations[settings->method];
    struct precision_point needed = {.min_confidence = settings->min_confidence};

    if (settings->precision > 0)
        confidence_for_precision(data, settings->method, settings->precision, &needed);
    bool confident = confidence_of(data, settings->method, evidence) >= needed.min_confidence;

    if (data->bars == NULL)
        return doubt_in_format_1(calibration, evidence, confident);
    if (confident && evidence->known_words > 0)
        return DOUBT_NONE;
    if (evidence->known_share < calibration->least_known_share)
        return DOUBT_UNFAMILIAR;
    if (evidence->known_words < LEAST_KNOWN_WORDS)
        return DOUBT_LITTLE_TEXT;

    /* Otherwise the reason is whichever took more of the confidence. */
    double among_classes = confidence_among_classes(calibration, evidence);
    bool unfamiliar = chance_of_any(data, settings->method, evidence) < among_classes;

    if (evidence->none_is_rival && (!unfamiliar || evidence->lead < 0))
        return data->manifest.none == NONE_INBOX ? DOUBT_INBOX : DOUBT_UNFAMILIAR;
    return unfamiliar ? DOUBT_UNFAMILIAR : DOUBT_LOW_CONFIDENCE;
}
