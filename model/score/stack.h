/*
 * The second stage: a softmax over the classes, whose few weights are shared by all of them. It
 * joins what the text says with what the context says.
 */
#ifndef MODEL_SCORE_STACK_H
#define MODEL_SCORE_STACK_H

#include "model/score/history.h"
#include "model/score/verdict.h"

enum stack_feature {
    FEATURE_SR,
    FEATURE_SR_LINEAR, /* where SR is sure, it should not be outvoted among the contenders */
    FEATURE_IMCM,
    FEATURE_SIZE,
    FEATURE_NONE, /* 1 for that class */
    /* The context's are from here on. */
    FEATURE_TABLE,
    FEATURE_LATELY,
    FEATURE_JUST_NOW,
    FEATURE_SENDER_SEEN,
    FEATURE_CLUES, /* one for each enum clue */
    STACK_FEATURES = FEATURE_CLUES + CLUES,
};

/* Logarithms of a class's share of the training mail. */
struct class_prior {
    float size;     /* of all of it */
    float lately;   /* of the last few hundred messages, over `size`; 0 without dates */
    float just_now; /* of the last few dozen, likewise */
};

/* What the stages before found. Arrays are by class. */
struct stack_input {
    size_t class_count;
    size_t category_count;
    const float *sr;
    const float *imcm;
    float imcm_total;
    const float *table; /* the context table's scores */
    const struct class_prior *priors;
    const struct recollection *recollections;
    size_t recollection_count;
};

typedef float stack_row[STACK_FEATURES];

/* Writes a row for each class. */
void stack_features(const struct stack_input *input, stack_row *rows_r);

void stack_probabilities(const float weights[STACK_FEATURES], const float *rows, size_t class_count,
                         float *probabilities_r);

#endif
