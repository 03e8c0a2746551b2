/* Each term's weight: idf^p × purity^q. */
#ifndef TRAINER_FIT_WEIGHTING_H
#define TRAINER_FIT_WEIGHTING_H

#include "trainer/fit/dataset.h"
#include "trainer/fit/vocabulary_builder.h"

struct weighting_settings {
    float idf_power;
    float purity_power;
    float mark_length; /* of the punctuation's values, where the words' is 1 */
    float floor;       /* a message's length is padded as if by this many of the rarest terms */
};

/* What a dataset says of each term. */
struct term_statistics {
    size_t count;
    uint32_t *messages; /* that hold it; 0 if the dataset alone would not have kept the term */
    float *log_idf;
    float *log_purity; /* purity is one less the term's normalised entropy over categories */
    float highest_log_idf;
};

void term_statistics_gather(struct term_statistics *statistics_r, const struct dataset *dataset,
                            const struct vocabulary_builder *terms);
void term_statistics_release(struct term_statistics *statistics);

/* Sets the vocabulary's weights, which the caller frees with g_free(), and its shape to match. */
void weighting_apply(struct vocabulary *vocabulary, const struct term_statistics *statistics,
                     const struct weighting_settings *settings);

/* One for each of the vocabulary's words. The caller frees them with g_free(). */
struct word_profile *profiles_make(const struct dataset *dataset, size_t word_count,
                                   const struct term_statistics *statistics);

#endif
