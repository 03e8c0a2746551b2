/* Two models' verdicts on the same mail, and whether their difference could be chance. */
#ifndef TRAINER_EVAL_COMPARISON_H
#define TRAINER_EVAL_COMPARISON_H

#include "trainer/eval/evaluation.h"

struct comparison {
    const struct evaluation *ours;
    const struct evaluation *other;
    size_t only_ours; /* messages that only this one got right */
    size_t only_other;
    double p_value;
};

/* The evaluations must be of the same messages in the same order, and outlast the result. */
struct comparison comparison_make(const struct evaluation *ours, const struct evaluation *other);

/* McNemar's exact test, two-sided. */
double comparison_p_value(size_t only_ours, size_t only_other);

/* What the test says, in words, for the caller to g_free(). */
char *comparison_conclusion(const struct comparison *comparison);

void comparison_print(const struct comparison *comparison, FILE *out);
/* A new object: the other model's figures, and the test's. */
json_t *comparison_json(const struct comparison *comparison);

#endif
