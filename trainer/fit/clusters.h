/* Dividing the threads of a semantic space into groups. */
#ifndef TRAINER_FIT_CLUSTERS_H
#define TRAINER_FIT_CLUSTERS_H

#include "trainer/fit/nearest.h"
#include "trainer/fit/semantic_space.h"

enum {
    CLUSTER_LIMIT = 1000
};

struct clusters {
    struct dense smoothed; /* the points, drawn towards their neighbours */
    struct dense centres;  /* at unit length, among the smoothed points */
    uint32_t *of;          /* by row; NO_ROW for a thread with no word to go by */
};

/*
 * `wanted` is up to CLUSTER_LIMIT, or 0 for as many as the links suggest and no fewer than `least`.
 * There are fewer if the threads are too few or too much alike, and a cluster may be empty.
 */
void clusters_find(struct clusters *clusters_r, const struct semantic_space *space, size_t wanted,
                   size_t least);
void clusters_release(struct clusters *clusters);

#endif
