/* How well verdicts agree with the categories that mail was filed under. Shares run from 0 to 1. */
#ifndef TRAINER_EVAL_EVALUATION_H
#define TRAINER_EVAL_EVALUATION_H

#include <jansson.h>

#include "trainer/fit/predictions.h"

enum {
    CALIBRATION_BINS = 10 /* of equal width */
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
    GArray *categories;  /* struct category_score: the model's, then any that it lacks */
    GArray *predictions; /* struct prediction */

    /* Set by evaluation_finish(). */
    size_t messages; /* filed; the inbox counts only in precision, calibration and filed_away */
    size_t inbox;
    size_t tagged;
    double accuracy;
    double macro_f1; /* over the categories that have messages */
    double coverage;
    double precision;   /* of all tags; 0 if there are none */
    double filed_right; /* filed mail that is tagged, and rightly */
    double filed_away;  /* inbox mail that is tagged */
    double calibration_error;
    struct calibration_bin bins[CALIBRATION_BINS];
    GArray *confusions; /* struct confusion: the errors, commonest first */
};

/* Two models' verdicts on the same mail, and whether their difference could be chance. */
struct comparison {
    const struct evaluation *ours;
    const struct evaluation *other;
    size_t only_ours; /* messages that only this one got right */
    size_t only_other;
    double p_value;
};

/* Copies the names of the model's categories. */
struct evaluation *evaluation_new(const char *const *names, size_t count);

/* Gives its index. All the mail of a category that the model does not know counts as errors. */
int evaluation_add_category(struct evaluation *evaluation, const char *name, bool known);
/* Mail that was left in the inbox has NO_CATEGORY as its truth. */
void evaluation_add(struct evaluation *evaluation, struct prediction prediction);

/* Call once, after the last prediction and before anything below. */
void evaluation_finish(struct evaluation *evaluation);

/* Pointers to the scores by rising F1, and then those without mail. The caller unrefs the array. */
GPtrArray *evaluation_weakest_first(const struct evaluation *evaluation);

/* A new object, as `eval --json` prints it. */
json_t *evaluation_json(const struct evaluation *evaluation);

void evaluation_free(struct evaluation **evaluation);

/* The evaluations must be of the same messages in the same order, and outlast the result. */
struct comparison comparison_make(const struct evaluation *ours, const struct evaluation *other);
/* McNemar's exact test, two-sided. */
double comparison_p_value(size_t only_ours, size_t only_other);
/* A new object: the other model's figures, and the test's. */
json_t *comparison_json(const struct comparison *comparison);

static inline bool prediction_is_right(const struct prediction *prediction)
{
    return prediction->best == prediction->truth && prediction->best != NO_CATEGORY;
}

static inline struct category_score *evaluation_category(const struct evaluation *evaluation,
                                                         int category)
{
    return &g_array_index(evaluation->categories, struct category_score, category);
}

static inline const struct prediction *evaluation_prediction(const struct evaluation *evaluation,
                                                             size_t message)
{
    return &g_array_index(evaluation->predictions, struct prediction, message);
}

static inline const struct confusion *evaluation_confusion(const struct evaluation *evaluation,
                                                           size_t rank)
{
    return &g_array_index(evaluation->confusions, struct confusion, rank);
}

#endif
