/*
 * Approximate Bayesian compressive sensing: writes a message y as Hβ over chosen exemplars H,
 * near the minimum of |y - Hβ|² + λ|β|² + |β|₁² / σ².
 */
#ifndef MODEL_SCORE_ABCS_H
#define MODEL_SCORE_ABCS_H

#include "model/score/dictionary.h"

enum {
    ABCS_STEP_LIMIT = 16,
    ABCS_ITERATION_LIMIT = 1000,
};

struct abcs_settings {
    float lambda;
    float sigma_squared;
    uint32_t sparse_steps;
    uint32_t iterations; /* of conjugate gradients, at most, for each use of P */
    float tolerance;     /* or until the residual has shrunk to this share */
};

struct abcs_problem {
    const struct dictionary *dictionary;
    const uint32_t *exemplars; /* H's columns */
    size_t count;
    float *by_word; /* a zero for each word of the vocabulary, before and after every call */
};

/* Adds `amount` times H's i-th column to problem->by_word. */
void abcs_spread(const struct abcs_problem *problem, size_t i, float amount);
/* The dot product of H's i-th column and problem->by_word. */
float abcs_gather(const struct abcs_problem *problem, size_t i);
/* Zeroes problem->by_word under H's i-th column. */
void abcs_clear(const struct abcs_problem *problem, size_t i);

/* `overlaps` is Hᵀy. Fails only when out of memory. */
bool abcs_solve(const struct abcs_problem *problem, const struct abcs_settings *settings,
                const float *overlaps, struct scratch *scratch, float *beta_r);

#endif
