/* IMCM's indexing matrix: for each word, the labels of the documents nearest to it. */
#ifndef TRAINER_FIT_IMCM_H
#define TRAINER_FIT_IMCM_H

#include "model/score/term_table.h"
#include "trainer/fit/sparse.h"

struct imcm_settings {
    size_t rank;           /* k */
    uint32_t topic_count;  /* occurrences that make a topic term */
    bool unit_rows;        /* documents have unit length, in the SVD and in the semantic space */
    float label_value;     /* each document also holds its label as a term of this value */
    unsigned rounds;       /* of the SVD */
    size_t word_limit;     /* index only the most frequent words */
    size_t document_limit; /* and find their neighbours among this many documents */
};

struct imcm_index {
    size_t category_count;
    struct dense vectors; /* Û: each word's direction, or zero if it has none */
    size_t depth;
    uint16_t *labels; /* `depth` for each word, nearest first, padded with UINT16_MAX */
};

/* `depth` is K. */
void imcm_index_build(struct imcm_index *index_r, const struct dataset *dataset,
                      const struct vocabulary *vocabulary, const struct imcm_settings *settings,
                      size_t depth);
/* Each word's labels, counted by category. Free it with term_table_release(). */
struct term_table imcm_index_table(const struct imcm_index *index);
void imcm_index_release(struct imcm_index *index);

#endif
