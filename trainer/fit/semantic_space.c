/* Latent semantic indexing, by IMCM's SVD. */
#include "trainer/fit/semantic_space.h"

#include "trainer/fit/nearest.h"
#include "trainer/fit/svd.h"

enum {
    THREADS_PER_AXIS = 10, /* with fewer, the last axes would be single threads */
    LEAST_RANK = 8,
    SVD_THREADS = 30 * 1000,
    SVD_ROUNDS = 2,
    SEARCH_EFFORT = 400 * 1000 * 1000, /* pairs; past it, neighbours come from a sample */
};

static struct dense place_threads(const struct sparse *values, size_t most_axes)
{
    size_t rank =
        CLAMP(values->rows / THREADS_PER_AXIS, LEAST_RANK, MIN(most_axes, SPACE_RANK_LIMIT));
    struct sparse sample = *values;

    sample.rows = MIN(sample.rows, SVD_THREADS);

    struct dense axes = svd_term_vectors(&sample, rank, SVD_ROUNDS);
    struct dense points = sparse_multiply(values, &axes);

    dense_centre_columns(&points);
    for (size_t row = 0; row < points.rows; row++) {
        if (sparse_row_size(values, row) == 0)
            memset(dense_row(&points, row), 0, rank * sizeof(float));
    }
    dense_normalise_rows(&points);
    dense_release(&axes);
    return points;
}

static struct sparse find_nearest(const struct dense *points, const struct sparse *values)
{
    struct dense sample = {MIN(points->rows, SEARCH_EFFORT / points->rows), points->columns,
                           points->cells};
    size_t depth = MIN(SPACE_NEIGHBOURS, 2 + points->rows / 25) + 1; /* one is itself */
    g_autofree uint32_t *found = nearest_rows(points, &sample, depth);
    struct sparse nearest = sparse_new(points->rows, points->rows, points->rows * depth);
    size_t count = 0;

    for (size_t row = 0; row < points->rows; row++) {
        for (const uint32_t *other = found + row * depth;
             other < found + (row + 1) * depth && count - nearest.starts[row] < depth - 1;
             other++) {
            if (*other != NO_ROW && *other != row && sparse_row_size(values, *other) > 0)
                nearest.cells[count++] = (struct cell){*other, 1};
        }
        nearest.starts[row + 1] = count;
    }
    return nearest;
}

static struct sparse link_both_ways(const struct sparse *nearest)
{
    struct sparse ways[2] = {*nearest, sparse_transpose(nearest)};
    struct sparse links =
        sparse_new(nearest->rows, nearest->rows, 2 * nearest->starts[nearest->rows]);
    size_t count = 0;

    for (size_t row = 0; row < links.rows; row++) {
        size_t degree = sparse_row_size(&ways[0], row) + sparse_row_size(&ways[1], row);

        for (const struct sparse *way = ways; way < ways + 2; way++) {
            for (size_t at = way->starts[row]; at < way->starts[row + 1]; at++)
                links.cells[count++] = (struct cell){way->cells[at].column, 1 / (float)degree};
        }
        links.starts[row + 1] = count;
    }
    sparse_release(&ways[1]);
    return links;
}

void semantic_space_build(struct semantic_space *space_r, const struct corpus *corpus,
                          const struct example *examples, size_t count,
                          struct space_settings settings)
{
    thread_words_count(&space_r->threads, corpus, examples, count, settings.keeps_boilerplate);
    space_r->points = place_threads(&space_r->threads.values, settings.rank);
    space_r->nearest = find_nearest(&space_r->points, &space_r->threads.values);
    space_r->links = link_both_ways(&space_r->nearest);
}

void semantic_space_release(struct semantic_space *space)
{
    thread_words_release(&space->threads);
    dense_release(&space->points);
    sparse_release(&space->nearest);
    sparse_release(&space->links);
}
