/* Large arrays, and dense algebra on row-major floats by OpenBLAS and LAPACKE. */
#ifndef TRAINER_FIT_ALGEBRA_H
#define TRAINER_FIT_ALGEBRA_H

#include <stdbool.h>
#include <stddef.h>

/* Compiles a loop twice, to choose at run time. The choosing code crashes ThreadSanitizer. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/*
 * An array that is read at random: zeroed, on huge pages, and given back to the system when freed.
 * Like g_new(), it ends the program if memory runs out.
 */
void *large_new(size_t count, size_t item_size);
void large_free(const void *array);

struct dense {
    size_t rows;
    size_t columns;
    float *cells;
};

/* Adds a log likelihood's slope at `weights`, and its curvature: a square matrix, negated. */
typedef void likelihood_terms(const void *context, const float *weights, double *slope,
                              double *curvature);

/*
 * Moves a few weights to the likelihood's maximum, under a Gaussian prior around where they were,
 * whose precisions are `pulls`.
 */
void newton_fit(float *weights, const float *pulls, size_t count, likelihood_terms *add,
                const void *context);

/* Zeroed. */
struct dense dense_new(size_t rows, size_t columns);
void dense_release(struct dense *matrix);

static inline float *dense_row(const struct dense *matrix, size_t row)
{
    return matrix->cells + row * matrix->columns;
}

/* Scales each row that is not zero to unit length. */
void dense_normalise_rows(struct dense *matrix);

/* Takes the mean row from every row. */
void dense_centre_columns(struct dense *matrix);

/* Rows [begin, end) of `left`, times the transpose of `right`, on the calling thread. */
void dense_dot_rows(const struct dense *left, size_t begin, size_t end, const struct dense *right,
                    float *product_r);

/*
 * Ridge regression from the rows of `inputs`, each with a weight. `targets` holds each row's target
 * times its weight, and is replaced by the fitted values.
 */
void dense_ridge(const struct dense *inputs, const float *weights, float lambda,
                 struct dense *targets);

/*
 * Replaces the matrix by its first `rank` left singular vectors. Columns past its true rank come
 * out as zero.
 */
void dense_singular_vectors(struct dense *matrix, size_t rank);

#endif
