/* Threads as points in the semantic space of their own words, each linked to those nearest it. */
#ifndef TRAINER_FIT_SEMANTIC_SPACE_H
#define TRAINER_FIT_SEMANTIC_SPACE_H

#include "trainer/fit/thread_words.h"

enum {
    SPACE_NEIGHBOURS = 15
};

/* Everything is by row of `threads`. A thread with no word to go by is at zero, without links. */
struct semantic_space {
    struct thread_words threads;
    struct dense points;   /* at unit length */
    struct dense smoothed; /* the same, drawn towards their neighbours */
    struct sparse nearest; /* up to SPACE_NEIGHBOURS other threads */
    struct sparse links;   /* those, and the threads that have it among theirs; a row sums to 1 */
};

/* It takes no notice of labels. See thread_words_count(). */
void semantic_space_build(struct semantic_space *space_r, const struct corpus *corpus,
                          const struct example *examples, size_t count);
void semantic_space_release(struct semantic_space *space);

/* The row of a dataset's message, if the space was built from all of that dataset's corpus. */
static inline uint32_t semantic_space_row(const struct semantic_space *space,
                                          const struct dataset *dataset, size_t i)
{
    return space->threads.rows[dataset_index(dataset, i)];
}

#endif
