/* A small random dataset, with its counts also as a plain matrix for dense reference code. */
#ifndef TESTS_FIT_TOY_H
#define TESTS_FIT_TOY_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#undef fail /* ours is another */

#include "trainer/fit/dataset.h"

enum {
    TOY_MESSAGES = 36,
    TOY_WORDS = 50,
};

/* Words have weight 1 and plain counts, as in the papers. It points into itself: do not copy it. */
struct toy {
    double counts[TOY_MESSAGES][TOY_WORDS];
    double unit[TOY_MESSAGES][TOY_WORDS]; /* each message at unit length */
    struct dataset dataset;
    struct vocabulary vocabulary;

    struct corpus corpus;
    struct example examples[TOY_MESSAGES];
    struct bags bags;
    struct bag bag_list[TOY_MESSAGES];
    uint8_t scripts[TOY_MESSAGES];
    uint32_t entries[TOY_MESSAGES][TOY_WORDS];
    float weights[TOY_WORDS];
};

/* Message i is in category i % category_count, and favours that category's words. */
struct toy *toy_new(uint32_t seed, size_t category_count);
void toy_free(struct toy *toy);

/* Solves (HᵀH + λI) x = b in place by LAPACKE, where H's columns are the unit messages. */
void toy_solve(const struct toy *toy, double lambda, double b[TOY_MESSAGES]);

double toy_dot(const double *left, const double *right, size_t count);

#endif
