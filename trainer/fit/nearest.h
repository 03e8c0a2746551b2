/* Exact nearest neighbours among dense rows, on all cores. */
#ifndef TRAINER_FIT_NEAREST_H
#define TRAINER_FIT_NEAREST_H

#include <stdint.h>

#include "trainer/fit/algebra.h"

#define NO_ROW UINT32_MAX

/*
 * For each query, the `depth` candidates with the largest dot product, best first and padded with
 * NO_ROW. A query that is zero has none. The caller frees them with g_free().
 */
uint32_t *nearest_rows(const struct dense *queries, const struct dense *candidates, size_t depth);

#endif
