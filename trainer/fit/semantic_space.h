/* Threads as points in the semantic space of their own words, each linked to those nearest it. */
#ifndef TRAINER_FIT_SEMANTIC_SPACE_H
#define TRAINER_FIT_SEMANTIC_SPACE_H

#include "trainer/fit/thread_words.h"

enum {
    SPACE_NEIGHBOURS = 15,
    SPACE_RANK_LIMIT = 100,
};

struct space_settings {
    size_t rank;            /* the most axes that are of use */
    bool keeps_boilerplate; /* a footer is no topic, but may well show a category */
};

/* Everything is by row of `threads`. A thread with no word to go by is at zero, without links. */
struct semantic_space {
    struct thread_words threads;
    struct dense points;   /* at unit length */
    struct sparse nearest; /* up to SPACE_NEIGHBOURS other threads */
    struct sparse links;   /* those, and the threads that have it among theirs; a row sums to 1 */
};

/* It takes no notice of labels. See thread_words_count(). */
void semantic_space_build(struct semantic_space *space_r, const struct corpus *corpus,
                          const struct example *examples, size_t count,
                          struct space_settings settings);
void semantic_space_release(struct semantic_space *space);

/* The row of a dataset's message, if the space was built from all of that dataset's corpus. */
static inline uint32_t semantic_space_row(const struct semantic_space *space,
                                          const struct dataset *dataset, size_t i)
{
    return space->threads.rows[dataset_index(dataset, i)];
}

#endif
