/* From a message's scores to the chance that the winner is right, and whether to say `unsure`. */
#ifndef MODEL_SCORE_CONFIDENCE_H
#define MODEL_SCORE_CONFIDENCE_H

#include "model/score/bag.h"
#include "model/score/model.h"

struct model_data;

struct evidence {
    int winner;         /* a category, even if "none" has a higher score */
    float top;          /* its score; under the stack, SR's */
    float lead;         /* over the best other class */
    bool none_is_rival; /* which is that class */
    float probability;  /* by the stack; negative if that did not run */
    float belonging;    /* from 0 to 1: how far the message's thread or list is the winner's */
    float known_share;  /* of the message's words, by count */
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
    float least_familiarity; /* in format 1, mail below this is unfamiliar */
    float least_known_share; /* confidence falls below this; in format 1, such mail is unfamiliar
                                too */
    uint32_t trial_count;
    struct confidence_step steps[CONFIDENCE_STEPS];
};

/*
 * Mail on a topic that has no folder still leans to some category. It is told by its familiarity:
 * its score over the typical one, times the cube of its topicality over the typical one.
 */
struct familiarity_bar {
    float least;      /* mail with this familiarity is as likely as not to belong in none */
    float topicality; /* the typical one, or 0 if it is not known */
};

/*
 * The chance that the winner is the best category: the stack's, or else the logistic function of
 * these features, weighted.
 */
void confidence_features(const struct calibration *calibration, const struct evidence *evidence,
                         double features_r[CONFIDENCE_FEATURES]);
double confidence_among_classes(const struct calibration *calibration,
                                const struct evidence *evidence);

/* That, times the chance that the message belongs in any. */
double confidence_of(const struct model_data *data, enum method method,
                     const struct evidence *evidence);

/* Why the message is unsure, or DOUBT_NONE. */
enum doubt confidence_doubt(const struct model_data *data, const struct verdict_settings *settings,
                            const struct evidence *evidence);

bool confidence_for_precision(const struct model_data *data, enum method method, double precision,
                              struct precision_point *point_r);

#endif
