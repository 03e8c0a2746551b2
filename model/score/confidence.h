/* From a message's scores to the chance that the winner is right, and whether to say `unsure`. */
#ifndef MODEL_SCORE_CONFIDENCE_H
#define MODEL_SCORE_CONFIDENCE_H

#include "model/score/bag.h"
#include "model/score/model.h"

struct evidence {
    float top;         /* the winner's score */
    float lead;        /* over the runner-up */
    float probability; /* the winner's, by the stack; negative if that did not run */
    bool none_is_rival;
    float known_share; /* of the message's words, by count */
    uint32_t known_words;
    /*
     * The mean prominence of its words, with rare ones weighing most and unknown ones as 0. Mail on
     * a foreign topic may use known words, but they were never what a training message was about.
     */
    float topicality;
};

/* Sets the last three. */
void evidence_from_words(struct evidence *evidence, const struct vocabulary *vocabulary,
                         const struct bag *bag);

enum {
    CONFIDENCE_FEATURES = 4,
    CONFIDENCE_STEPS = 100,
};

/* Held-out mail, were the least confidence step / CONFIDENCE_STEPS. */
struct confidence_step {
    uint32_t tagged;
    uint32_t right;
};

/* Measured for one method on held-out mail. */
struct calibration {
    float typical_top; /* the unit for scores */
    float weights[CONFIDENCE_FEATURES];
    float least_familiarity; /* mail below this is unfamiliar */
    float least_known_share; /* and so is mail below this */
    uint32_t trial_count;
    struct confidence_step steps[CONFIDENCE_STEPS];
};

struct familiarity {
    float weights[8];
};

/* Confidence is the logistic function of these, weighted. */
void confidence_features(const struct calibration *calibration, const struct evidence *evidence,
                         double features_r[CONFIDENCE_FEATURES]);
double confidence_of(const struct calibration *calibration, const struct evidence *evidence);

/* High for mail that is both like the training mail and clearly of one category. */
float confidence_familiarity(const struct evidence *evidence);

/* Why the message is unsure, or DOUBT_NONE. */
enum doubt confidence_doubt(const struct calibration *calibration,
                            const struct verdict_settings *settings,
                            const struct evidence *evidence);

bool confidence_for_precision(const struct calibration *calibration, double precision,
                              struct precision_point *point_r);

#endif
