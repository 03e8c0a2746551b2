/* Sparse matrices of floats, by rows. */
#ifndef TRAINER_FIT_SPARSE_H
#define TRAINER_FIT_SPARSE_H

#include "trainer/fit/algebra.h"
#include "trainer/fit/dataset.h"

struct cell {
    uint32_t column;
    float value;
};

/* Row i is cells[starts[i]] up to cells[starts[i + 1]]. */
struct sparse {
    size_t rows;
    size_t columns;
    size_t *starts;
    struct cell *cells;
};

/* Without cells as yet, but with room for `cell_count`. */
struct sparse sparse_new(size_t rows, size_t columns, size_t cell_count);

static inline size_t sparse_row_size(const struct sparse *matrix, size_t row)
{
    return matrix->starts[row + 1] - matrix->starts[row];
}

struct word_selection {
    size_t word_count;    /* the columns: this many of the most frequent words */
    uint32_t least_count; /* in COUNT_UNITs: words that a message has less of are left out */
    bool unscaled;        /* values as they are before a message is scaled to unit length */
    float label_value;    /* unless 0, a column per category follows, with this in a row's own */
};

/* A row for each of the dataset's messages, holding its words' values. */
struct sparse sparse_from_words(const struct dataset *dataset, const struct vocabulary *vocabulary,
                                struct word_selection selection);
struct sparse sparse_transpose(const struct sparse *matrix);
struct dense sparse_multiply(const struct sparse *left, const struct dense *right);
void sparse_release(struct sparse *matrix);

#endif
