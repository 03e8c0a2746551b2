#include "trainer/fit/algebra.h"

#include <cblas.h>
#include <glib.h>
#include <lapacke.h>
#include <math.h>
#include <sys/mman.h>

#include "trainer/base/parallel.h"

/* The mapping's size is kept in front of the array. */
enum {
    CACHE_LINE = 64
};

void *large_new(size_t count, size_t item_size)
{
    size_t size = CACHE_LINE + count * item_size;
    size_t *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (start == MAP_FAILED)
        g_error("out of memory: failed to allocate %zu bytes", size);
    (void)madvise(start, size, MADV_HUGEPAGE);
    *start = size;
    return (char *)start + CACHE_LINE;
}

void large_free(const void *array)
{
    if (array == NULL)
        return;
    size_t *start = (size_t *)((char *)array - CACHE_LINE);

    munmap(start, *start);
}

enum {
    /* Fixed, so that sums are added in the same order on any number of cores. */
    GRAM_PIECES = 8,
    ROWS_PER_JOB = 1024,
};

/* Steps are bounded, as a full one can overshoot far from the maximum. */
void newton_fit(float *weights, const float *pulls, size_t count, likelihood_terms *add,
                const void *context)
{
    const int most_steps = 30;
    const double negligible_step = 1e-2;
    g_autofree float *start = g_memdup2(weights, count * sizeof(*weights));
    g_autofree double *step = g_new(double, count);
    int size = (int)count;
    double longest = 1;

    for (int round = 0; round < most_steps && longest > negligible_step; round++) {
        g_autofree double *curvature = g_new0(double, count *count);

        for (size_t i = 0; i < count; i++) {
            step[i] = pulls[i] * (start[i] - weights[i]);
            curvature[i * count + i] = pulls[i];
        }
        add(context, weights, step, curvature);
        if (LAPACKE_dposv(LAPACK_COL_MAJOR, 'L', size, 1, curvature, size, step, size) != 0)
            return;
        longest = 0;
        for (size_t i = 0; i < count; i++)
            longest = fmax(longest, fabs(step[i]));
        for (size_t i = 0; i < count; i++)
            weights[i] += (float)(step[i] / fmax(longest, 1));
    }
}

struct dense dense_new(size_t rows, size_t columns)
{
    return (struct dense){rows, columns, large_new(rows * columns, sizeof(float))};
}

void dense_release(struct dense *matrix)
{
    large_free(matrix->cells);
    *matrix = (struct dense){0};
}

void dense_normalise_rows(struct dense *matrix)
{
    /* Anything shorter is rounding error, and has no direction. */
    const float least_square = 1e-14F;

    for (size_t i = 0; i < matrix->rows; i++) {
        float *row = dense_row(matrix, i);
        float square = 0;

        for (size_t j = 0; j < matrix->columns; j++)
            square += row[j] * row[j];
        float scale = square > least_square ? 1 / sqrtf(square) : 0;
        for (size_t j = 0; j < matrix->columns; j++)
            row[j] *= scale;
    }
}

void dense_centre_columns(struct dense *matrix)
{
    g_autofree double *sums = g_new0(double, matrix->columns);

    for (size_t i = 0; i < matrix->rows; i++) {
        for (size_t j = 0; j < matrix->columns; j++)
            sums[j] += dense_row(matrix, i)[j];
    }
    for (size_t j = 0; j < matrix->columns; j++)
        sums[j] /= (double)matrix->rows;
    for (size_t i = 0; i < matrix->rows; i++) {
        for (size_t j = 0; j < matrix->columns; j++)
            dense_row(matrix, i)[j] -= (float)sums[j];
    }
}

void dense_dot_rows(const struct dense *left, size_t begin, size_t end, const struct dense *right,
                    float *product_r)
{
    int depth = (int)left->columns;

    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)(end - begin), (int)right->rows,
                depth, 1, dense_row(left, begin), depth, right->cells, depth, 0, product_r,
                (int)right->rows);
}

void dense_ridge(const struct dense *inputs, const float *weights, float lambda,
                 struct dense *targets)
{
    int rows = (int)inputs->rows;
    int size = (int)inputs->columns;
    int width = (int)targets->columns;
    struct dense gram = dense_new(inputs->columns, inputs->columns);
    struct dense solution = dense_new(inputs->columns, targets->columns);

    for (size_t i = 0; i < gram.rows; i++)
        dense_row(&gram, i)[i] = lambda;
    for (size_t i = 0; i < inputs->rows; i++)
        cblas_ssyr(CblasRowMajor, CblasLower, size, weights[i], dense_row(inputs, i), 1, gram.cells,
                   size);
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, size, width, rows, 1, inputs->cells, size,
                targets->cells, width, 0, solution.cells, width);
    /* With λ above 0 the matrix is positive definite. */
    LAPACKE_sposv(LAPACK_ROW_MAJOR, 'L', size, width, gram.cells, size, solution.cells, width);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, width, size, 1, inputs->cells,
                size, solution.cells, width, 0, targets->cells, width);
    dense_release(&gram);
    dense_release(&solution);
}

struct factoring {
    const struct dense *matrix;
    struct dense grams;    /* a row per piece */
    struct dense rotation; /* Σ⁻¹Vᵀ */
    struct dense result;
};

static void gram_piece(void *context, size_t piece, size_t end G_GNUC_UNUSED,
                       size_t worker G_GNUC_UNUSED)
{
    struct factoring *factoring = context;
    const struct dense *matrix = factoring->matrix;
    size_t first = matrix->rows * piece / GRAM_PIECES;
    size_t count = matrix->rows * (piece + 1) / GRAM_PIECES - first;
    int size = (int)matrix->columns;

    cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, size, (int)count, 1,
                dense_row(matrix, first), size, 0, dense_row(&factoring->grams, piece), size);
}

static void rotate_rows(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    struct factoring *factoring = context;

    dense_dot_rows(factoring->matrix, begin, end, &factoring->rotation,
                   dense_row(&factoring->result, begin));
}

/* MᵀM = V Σ² Vᵀ gives U = M V Σ⁻¹: for a tall matrix, far quicker than factoring M itself. */
void dense_singular_vectors(struct dense *matrix, size_t rank)
{
    const float least_share = 1e-6F;
    size_t size = matrix->columns;
    g_autofree float *squares = g_new(float, size);
    struct factoring factoring = {matrix, dense_new(GRAM_PIECES, size * size),
                                  dense_new(rank, size), dense_new(matrix->rows, rank)};
    float *gram = factoring.grams.cells;

    parallel_for(GRAM_PIECES, 1, gram_piece, &factoring);
    for (size_t i = size * size; i < GRAM_PIECES * size * size; i++)
        gram[i % (size * size)] += gram[i];
    /* Read as column-major, the upper triangle is the lower, and eigenvectors come out as rows. */
    if (LAPACKE_ssyevd(LAPACK_COL_MAJOR, 'V', 'L', (int)size, gram, (int)size, squares) != 0)
        g_error("LAPACKE_ssyevd failed");
    for (size_t i = 0; i < rank && squares[size - 1 - i] > least_share * squares[size - 1]; i++) {
        for (size_t j = 0; j < size; j++)
            dense_row(&factoring.rotation, i)[j] =
                gram[(size - 1 - i) * size + j] / sqrtf(squares[size - 1 - i]);
    }
    parallel_for(matrix->rows, ROWS_PER_JOB, rotate_rows, &factoring);
    dense_release(&factoring.grams);
    dense_release(&factoring.rotation);
    dense_release(matrix);
    *matrix = factoring.result;
}
