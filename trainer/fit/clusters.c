/*
 * A topic is a region that is dense rather than round. So each point is first replaced a few times
 * by the mean of its neighbours, which gathers such a region to a spot as spectral clustering does.
 *
 * Spherical k-means from a random start lands far from the best division. So it first makes many
 * small clusters, which Ward's rule merges down to the number wanted, and then it runs again.
 * Unless that number is given, it is chosen by the modularity of the links (Newman and Girvan).
 */
#include "trainer/fit/clusters.h"

#include <math.h>

enum {
    FIRST_CLUSTERS = 100, /* and two more for each that is wanted */
    LLOYD_THREADS = 20 * 1000,
    LLOYD_ROUNDS = 12,
    SMOOTHING_STEPS = 6,
};

struct merging {
    size_t count;
    size_t left;
    struct dense dots;  /* between the sums of the clusters' points */
    struct dense links; /* the share of all links that runs from one cluster to another */
    uint32_t *into;     /* the cluster that each is now part of */
};

static struct dense smooth(const struct semantic_space *space)
{
    struct dense points = {0};

    for (unsigned step = 0; step < SMOOTHING_STEPS; step++) {
        struct dense next = sparse_multiply(&space->links, step == 0 ? &space->points : &points);

        dense_normalise_rows(&next);
        dense_release(&points);
        points = next;
    }
    return points;
}

/* Adds each point to its cluster's row. */
static struct dense sum_points(const struct dense *points, const uint32_t *of, size_t count)
{
    struct dense sums = dense_new(count, points->columns);

    for (size_t row = 0; row < points->rows; row++) {
        for (size_t j = 0; j < points->columns && of[row] != NO_ROW; j++)
            dense_row(&sums, of[row])[j] += dense_row(points, row)[j];
    }
    return sums;
}

/* From clusters->of, which needs to be set only for the sample. */
static void run_lloyd(struct clusters *clusters, const struct dense *points, size_t count)
{
    struct dense sample = {MIN(points->rows, LLOYD_THREADS), points->columns, points->cells};

    for (unsigned round = 1; round <= LLOYD_ROUNDS; round++) {
        dense_release(&clusters->centres);
        clusters->centres = sum_points(&sample, clusters->of, count);
        dense_normalise_rows(&clusters->centres);
        g_free(clusters->of);
        clusters->of = nearest_rows(round < LLOYD_ROUNDS ? &sample : points, &clusters->centres, 1);
    }
}

static struct merging merging_start(const struct clusters *clusters,
                                    const struct semantic_space *space)
{
    const struct sparse *nearest = &space->nearest;
    size_t count = clusters->centres.rows;
    struct dense sums = sum_points(&clusters->smoothed, clusters->of, count);
    struct merging merging = {count, count, dense_new(count, count), dense_new(count, count),
                              g_new(uint32_t, count)};
    float share = 0.5F / (float)MAX(nearest->starts[nearest->rows], 1);

    dense_dot_rows(&sums, 0, count, &sums, merging.dots.cells);
    dense_release(&sums);
    for (uint32_t i = 0; i < count; i++)
        merging.into[i] = i;
    for (size_t row = 0; row < nearest->rows; row++) {
        for (size_t at = nearest->starts[row]; at < nearest->starts[row + 1]; at++) {
            uint32_t a = clusters->of[row];
            uint32_t b = clusters->of[nearest->cells[at].column];

            if (a != NO_ROW && b != NO_ROW) {
                dense_row(&merging.links, a)[b] += share;
                dense_row(&merging.links, b)[a] += share;
            }
        }
    }
    return merging;
}

static void merging_release(struct merging *merging)
{
    dense_release(&merging->dots);
    dense_release(&merging->links);
    g_free(merging->into);
}

static void merge_row_and_column(struct dense *matrix, size_t kept, size_t gone)
{
    for (size_t i = 0; i < matrix->rows; i++) {
        dense_row(matrix, kept)[i] += dense_row(matrix, gone)[i];
        dense_row(matrix, gone)[i] = 0;
    }
    for (size_t i = 0; i < matrix->rows; i++) {
        dense_row(matrix, i)[kept] += dense_row(matrix, i)[gone];
        dense_row(matrix, i)[gone] = 0;
    }
}

/* k-means maximises the lengths of the clusters' sums. This merges the two that lose least. */
static void merge_closest(struct merging *merging)
{
    g_autofree float *lengths = g_new(float, merging->count);
    float least = INFINITY;
    uint32_t kept = 0;
    uint32_t gone = 0;

    for (uint32_t a = 0; a < merging->count; a++) {
        const float *dots = dense_row(&merging->dots, a);

        lengths[a] = sqrtf(MAX(dots[a], 0));
        for (uint32_t b = 0; b < a && merging->into[a] == a; b++) {
            if (merging->into[b] != b)
                continue;
            float square = dots[a] + lengths[b] * lengths[b] + 2 * dots[b];
            float loss = lengths[a] + lengths[b] - sqrtf(MAX(square, 0));

            if (loss < least) {
                least = loss;
                kept = b;
                gone = a;
            }
        }
    }
    merge_row_and_column(&merging->dots, kept, gone);
    merge_row_and_column(&merging->links, kept, gone);
    for (size_t i = 0; i < merging->count; i++)
        merging->into[i] = merging->into[i] == gone ? kept : merging->into[i];
    merging->left--;
}

/* The share of links that stay within a cluster, less what chance would leave there. */
static float modularity(const struct dense *links)
{
    float sum = 0;

    for (size_t a = 0; a < links->rows; a++) {
        float share = 0;

        for (size_t b = 0; b < links->rows; b++)
            share += dense_row(links, a)[b];
        sum += dense_row(links, a)[a] - share * share;
    }
    return sum;
}

/* Modularity has a broad peak, and people have to name the groups: the fewest near it are best. */
static size_t natural_count(const struct clusters *clusters, const struct semantic_space *space)
{
    const float near_peak = 0.02F;
    struct merging merging = merging_start(clusters, space);
    float peak = 0;
    size_t count = 1;

    for (; merging.left > 1; merge_closest(&merging)) {
        float value = modularity(&merging.links);

        peak = MAX(peak, value);
        if (value > MAX(peak - near_peak, 0))
            count = merging.left;
    }
    merging_release(&merging);
    return count;
}

void clusters_find(struct clusters *clusters_r, const struct semantic_space *space, size_t wanted,
                   size_t least)
{
    const struct dense *points = &clusters_r->smoothed;
    size_t count = MIN(FIRST_CLUSTERS + 2 * MAX(wanted, least), space->points.rows);

    *clusters_r = (struct clusters){smooth(space), .of = g_new(uint32_t, space->points.rows)};
    for (uint32_t row = 0; row < points->rows; row++)
        clusters_r->of[row] = row < count ? row : NO_ROW;
    run_lloyd(clusters_r, points, count);
    if (wanted == 0) {
        wanted = natural_count(clusters_r, space);
        wanted = MAX(wanted, least);
    }

    struct merging merging = merging_start(clusters_r, space);
    g_autofree uint32_t *numbers = g_new0(uint32_t, count);
    uint32_t numbered = 0;

    while (merging.left > wanted)
        merge_closest(&merging);
    for (size_t i = 0; i < merging.count; i++)
        numbers[i] = merging.into[i] == i ? numbered++ : numbers[merging.into[i]];
    for (size_t row = 0; row < points->rows; row++) {
        if (clusters_r->of[row] != NO_ROW)
            clusters_r->of[row] = numbers[clusters_r->of[row]];
    }
    merging_release(&merging);
    run_lloyd(clusters_r, points, numbered);
}

void clusters_release(struct clusters *clusters)
{
    dense_release(&clusters->centres);
    dense_release(&clusters->smoothed);
    g_free(clusters->of);
}
