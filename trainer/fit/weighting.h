/* Each term's weight: idf^p × purity^q. */
#ifndef TRAINER_FIT_WEIGHTING_H
#define TRAINER_FIT_WEIGHTING_H

#include "trainer/fit/lesson.h"
#include "trainer/fit/term_census.h"

struct weighting_powers {
    float idf;
    float purity;
};

/* What a lesson says of each term. */
struct term_statistics {
    size_t count;
    uint32_t *messages; /* that hold it; 0 if the lesson alone would not have kept the term */
    float *log_idf;
    float *log_purity; /* purity is one less the term's normalised entropy over categories */
};

void term_statistics_gather(struct term_statistics *statistics_r, const struct lesson *lesson,
                            const struct term_census *census);
void term_statistics_release(struct term_statistics *statistics);

/* The caller frees the weights with g_free(). */
float *weighting_apply(const struct term_statistics *statistics, struct weighting_powers powers);

#endif
