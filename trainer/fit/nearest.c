#include "trainer/fit/nearest.h"

#include <glib.h>
#include <math.h>

#include "model/base/ranking.h"
#include "trainer/base/parallel.h"

enum {
    QUERIES_PER_BLOCK = 192,
    SCAN_WIDTH = 32,
};

struct nearest_search {
    const struct dense *queries;
    const struct dense *candidates;
    size_t depth;
    uint32_t *nearest;
    struct dense *blocks; /* of scores, by worker */
};

static bool is_zero(const float *vector, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (vector[i] != 0)
            return false;
    }
    return true;
}

/* Few scores beat the worst of the best so far, so most stretches fail one vector test. */
VECTORISED static size_t best_scores(const float *scores, size_t count, size_t wanted,
                                     uint64_t *ranks)
{
    float bar = -INFINITY;
    size_t found = 0;

    for (size_t begin = 0; begin < count; begin += SCAN_WIDTH) {
        size_t end = MIN(begin + SCAN_WIDTH, count);
        int above = end - begin < SCAN_WIDTH;

        for (size_t i = 0; i < SCAN_WIDTH && end - begin == SCAN_WIDTH; i++)
            above |= scores[begin + i] > bar;
        if (above == 0)
            continue;
        for (size_t i = begin; i < end; i++) {
            ranks[found] = rank_make(scores[i], (uint32_t)i);
            found += scores[i] > bar;
        }
        if (found > 2 * wanted) {
            found = ranks_select(ranks, found, wanted);
            bar = rank_score(ranks[found - 1]);
        }
    }
    return ranks_best(ranks, found, wanted);
}

static void search_block(void *context, size_t begin, size_t end, size_t worker)
{
    struct nearest_search *search = context;
    struct dense *block = &search->blocks[worker];
    g_autofree uint64_t *ranks = g_new(uint64_t, 2 * search->depth + SCAN_WIDTH + 1);

    if (block->cells == NULL)
        *block = dense_new(QUERIES_PER_BLOCK, search->candidates->rows);
    dense_dot_rows(search->queries, begin, end, search->candidates, block->cells);
    for (size_t query = begin; query < end; query++) {
        if (is_zero(dense_row(search->queries, query), search->queries->columns))
            continue;
        size_t found =
            best_scores(dense_row(block, query - begin), block->columns, search->depth, ranks);
        for (size_t i = 0; i < found; i++)
            search->nearest[query * search->depth + i] = rank_item(ranks[i]);
    }
}

uint32_t *nearest_rows(const struct dense *queries, const struct dense *candidates, size_t depth)
{
    size_t workers = parallel_workers();
    g_autofree struct dense *blocks = g_new0(struct dense, workers);
    struct nearest_search search = {queries, candidates, depth,
                                    g_new(uint32_t, queries->rows * depth), blocks};

    for (size_t i = 0; i < queries->rows * depth; i++)
        search.nearest[i] = NO_ROW;
    if (candidates->rows > 0)
        parallel_for(queries->rows, QUERIES_PER_BLOCK, search_block, &search);
    for (size_t i = 0; i < workers; i++)
        dense_release(&blocks[i]);
    return search.nearest;
}
