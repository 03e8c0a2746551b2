/* How well verdicts agree with the categories that mail was filed under. Shares run from 0 to 1. */
#ifndef TRAINER_EVAL_EVALUATION_H
#define TRAINER_EVAL_EVALUATION_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "model/score/verdict.h"

enum {
    CALIBRATION_BINS = 10 /* of equal width */
};

struct outcome {
    int truth;
    int best; /* or NO_CATEGORY */
    bool tagged;
    double confidence;
};

/* Judged on `best`. */
struct category_score {
    char *name;
    bool known;       /* the model has it */
    size_t messages;  /* filed under it */
    size_t predicted; /* judged to belong to it */
    size_t right;
    double precision;
    double recall;
    double f1;
};

/* How many messages filed under `truth` were judged to be `best`. */
struct confusion {
    int truth;
    int best; /* or NO_CATEGORY */
    size_t count;
};

struct calibration_bin {
    size_t messages;
    double confidence; /* mean */
    double accuracy;
};

struct evaluation {
    GArray *categories; /* struct category_score: the model's, then any that it lacks */
    GArray *outcomes;   /* struct outcome */

    /* Set by evaluation_finish(). */
    size_t messages;
    size_t tagged;
    double accuracy;
    double macro_f1; /* over the categories that have messages */
    double coverage;
    double precision; /* of the tagged messages; 0 if there are none */
    double calibration_error;
    struct calibration_bin bins[CALIBRATION_BINS];
    GArray *confusions; /* struct confusion: the errors, commonest first */
};

/* Copies the names of the model's categories. */
struct evaluation *evaluation_new(const char *const *names, size_t count);

/* Adds a category that the model lacks, so that all its mail counts as errors. Gives its index. */
int evaluation_add_unknown(struct evaluation *evaluation, const char *name);
void evaluation_add(struct evaluation *evaluation, struct outcome outcome);

/* Call once, after the last outcome and before anything below. */
void evaluation_finish(struct evaluation *evaluation);

/* Pointers to the scores by rising F1, and then those without mail. The caller unrefs the array. */
GPtrArray *evaluation_weakest_first(const struct evaluation *evaluation);

/* The overall figures, the weakest categories and the most confused pairs. */
void evaluation_print_summary(const struct evaluation *evaluation, FILE *out);
/* A table of precision and recall per category. */
void evaluation_print_categories(const struct evaluation *evaluation, FILE *out);
/* A new object, as `eval --json` prints it. */
json_t *evaluation_json(const struct evaluation *evaluation);

void evaluation_free(struct evaluation **evaluation);

static inline struct category_score *evaluation_category(const struct evaluation *evaluation,
                                                         int category)
{
    return &g_array_index(evaluation->categories, struct category_score, category);
}

static inline const struct outcome *evaluation_outcome(const struct evaluation *evaluation,
                                                       size_t message)
{
    return &g_array_index(evaluation->outcomes, struct outcome, message);
}

static inline const struct confusion *evaluation_confusion(const struct evaluation *evaluation,
                                                           size_t rank)
{
    return &g_array_index(evaluation->confusions, struct confusion, rank);
}

#endif
