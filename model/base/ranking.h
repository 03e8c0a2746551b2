/* Picking the best few of many. A rank packs a score above an item, so ranks sort as integers. */
#ifndef MODEL_BASE_RANKING_H
#define MODEL_BASE_RANKING_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Of two equal scores, the lower item ranks higher. */
static inline uint64_t rank_make(float score, uint32_t item)
{
    uint32_t bits;

    memcpy(&bits, &score, sizeof(bits));
    bits ^= bits >> 31 != 0 ? UINT32_MAX : UINT32_C(1) << 31;
    return (uint64_t)bits << 32 | (uint32_t)~item;
}

static inline uint32_t rank_item(uint64_t rank)
{
    return ~(uint32_t)rank;
}

static inline float rank_score(uint64_t rank)
{
    uint32_t bits = (uint32_t)(rank >> 32);
    float score;

    bits ^= bits >> 31 != 0 ? UINT32_C(1) << 31 : UINT32_MAX;
    memcpy(&score, &bits, sizeof(score));
    return score;
}

/*
 * Moves the `wanted` highest of `count` distinct ranks to the front, the lowest of them last.
 * Returns the smaller of the two numbers; if that is `count`, nothing moves.
 */
size_t ranks_select(uint64_t *ranks, size_t count, size_t wanted);
/* The same, and sorted with the highest first. */
size_t ranks_best(uint64_t *ranks, size_t count, size_t wanted);

#endif
