/* Dense algebra on row-major floats, by OpenBLAS and LAPACKE. */
#ifndef TRAINER_FIT_ALGEBRA_H
#define TRAINER_FIT_ALGEBRA_H

#include <stddef.h>

#include "model/failure.h"

struct dense {
    size_t rows;
    size_t columns;
    float *cells;
};

/*
 * Loads the libraries. They take longer to start than a whole `mailvane filter` run, so only the
 * trainer pays for them. Call it before the rest, and before starting any thread.
 */
bool algebra_load(struct failure *failure);

/* Replaces `vector` by the matrix's inverse times it. False unless that is positive definite. */
bool algebra_solve(double *matrix, double *vector, size_t size);

/* Zeroed. */
struct dense dense_new(size_t rows, size_t columns);
void dense_release(struct dense *matrix);

static inline float *dense_row(const struct dense *matrix, size_t row)
{
    return matrix->cells + row * matrix->columns;
}

/* Scales each row that is not zero to unit length. */
void dense_normalise_rows(struct dense *matrix);

/* product_r = rows [begin, end) of `left`, times the transpose of `right`. On the calling thread.
 */
void dense_dot_rows(const struct dense *left, size_t begin, size_t end, const struct dense *right,
                    float *product_r);

/*
 * Replaces the matrix by its first `rank` left singular vectors. Columns past its true rank come
 * out as zero.
 */
void dense_singular_vectors(struct dense *matrix, size_t rank);

#endif
