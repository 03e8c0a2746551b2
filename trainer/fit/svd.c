/*
 * Subspace iteration from a random start (Halko, Martinsson and Tropp, "Finding Structure with
 * Randomness"). Centring the documents X is J X, where J takes the mean row from every row. So
 * J X B is X B with its columns centred, and (J X)ᵀQ is XᵀQ once Q's are: X stays sparse.
 */
#include "trainer/fit/svd.h"

enum {
    OVERSAMPLING = 16
};

/* Random mixtures of the documents, which lie nearer the answer than random terms would. */
static struct dense random_start(const struct sparse *terms, size_t width)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct dense mixtures = dense_new(terms->columns, width);

    for (size_t i = 0; i < mixtures.rows * width; i++)
        mixtures.cells[i] = (float)(int32_t)g_rand_int(random) / (float)INT32_MAX;
    dense_centre_columns(&mixtures);
    struct dense start = sparse_multiply(terms, &mixtures);
    dense_release(&mixtures);
    return start;
}

struct dense svd_term_vectors(const struct sparse *documents, size_t rank, unsigned rounds)
{
    size_t width = rank + OVERSAMPLING;
    struct sparse terms = sparse_transpose(documents);
    struct dense by_term = random_start(&terms, width);

    for (unsigned round = 1; round <= rounds; round++) {
        dense_singular_vectors(&by_term, width);
        struct dense by_document = sparse_multiply(documents, &by_term);

        dense_release(&by_term);
        dense_centre_columns(&by_document);
        dense_singular_vectors(&by_document, width);
        dense_centre_columns(&by_document);
        by_term = sparse_multiply(&terms, &by_document);
        dense_release(&by_document);
    }
    dense_singular_vectors(&by_term, rank);
    sparse_release(&terms);
    return by_term;
}
