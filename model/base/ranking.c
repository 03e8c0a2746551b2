#include "model/base/ranking.h"

#include <stdlib.h>

/* Puts the ranks above the chosen one before it, without a branch. Returns its new place. */
static size_t partition(uint64_t *ranks, size_t begin, size_t end, size_t chosen)
{
    uint64_t pivot = ranks[chosen];
    size_t place = begin;

    ranks[chosen] = ranks[end - 1];
    for (size_t i = begin; i < end - 1; i++) {
        uint64_t rank = ranks[i];

        ranks[i] = ranks[place];
        ranks[place] = rank;
        place += rank > pivot;
    }
    ranks[end - 1] = ranks[place];
    ranks[place] = pivot;
    return place;
}

size_t ranks_select(uint64_t *ranks, size_t count, size_t wanted)
{
    size_t begin = 0;
    size_t end = count;
    uint64_t dice = 0;

    if (wanted >= count || wanted == 0)
        return wanted < count ? wanted : count;
    while (end - begin > 1) {
        /* Pivots that depend on the scores, so that no fixed order of input is slow. */
        dice = (dice + ranks[begin]) * 0x9e3779b97f4a7c15U;
        size_t place = partition(ranks, begin, end, begin + ((dice >> 32) * (end - begin) >> 32));

        if (place == wanted - 1)
            break;
        if (place < wanted)
            begin = place + 1;
        else
            end = place;
    }
    return wanted;
}

static int highest_first(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;

    return (a < b) - (a > b);
}

size_t ranks_best(uint64_t *ranks, size_t count, size_t wanted)
{
    count = ranks_select(ranks, count, wanted);
    if (count > 1)
        qsort(ranks, count, sizeof(*ranks), highest_first);
    return count;
}
