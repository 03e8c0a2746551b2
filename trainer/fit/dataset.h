/* The part of a corpus that one model learns from or is tried on. */
#ifndef TRAINER_FIT_DATASET_H
#define TRAINER_FIT_DATASET_H

#include "trainer/fit/bags.h"

struct lesson {
    const struct corpus *corpus;
    const struct bags *bags;
    GArray *examples; /* of uint32_t: indexes into the corpus, rising */
};

/* The caller frees the arrays that these return. */
GArray *examples_where(const struct corpus *corpus, bool held_in, bool held_out);
/* At most about `limit` of them. The largest categories give way first. */
GArray *examples_sample(const struct corpus *corpus, const GArray *examples, size_t limit);

static inline struct lesson lesson_sample(const struct lesson *lesson, size_t limit)
{
    return (struct lesson){lesson->corpus, lesson->bags,
                           examples_sample(lesson->corpus, lesson->examples, limit)};
}

/* At most `limit` of them, with the categories in proportion. */
struct lesson lesson_excerpt(const struct lesson *lesson, size_t limit);

static inline void lesson_release(struct lesson *lesson)
{
    g_clear_pointer(&lesson->examples, g_array_unref);
}

static inline size_t lesson_size(const struct lesson *lesson)
{
    return lesson->examples->len;
}

static inline uint32_t lesson_index(const struct lesson *lesson, size_t i)
{
    return g_array_index(lesson->examples, uint32_t, i);
}

static inline const struct example *lesson_example(const struct lesson *lesson, size_t i)
{
    return &lesson->corpus->examples[lesson_index(lesson, i)];
}

static inline const struct bag *lesson_bag(const struct lesson *lesson, size_t i)
{
    return &lesson->bags->list[lesson_index(lesson, i)];
}

static inline uint8_t lesson_script(const struct lesson *lesson, size_t i)
{
    return lesson->bags->scripts[lesson_index(lesson, i)];
}

/* How much mail each category has in each script, by the examples' weights. */
struct group_sizes {
    float of[CATEGORY_LIMIT][SCRIPTS];
};

void lesson_group_sizes(const struct lesson *lesson, struct group_sizes *sizes_r);

static inline float lesson_group_size(const struct lesson *lesson, const struct group_sizes *sizes,
                                      size_t i)
{
    return sizes->of[lesson_example(lesson, i)->category][lesson_script(lesson, i)];
}

/*
 * Positions in the lesson, grouped by category: category c's are from starts_r[c] up to
 * starts_r[c + 1]. The caller frees them.
 */
uint32_t *lesson_by_category(const struct lesson *lesson, size_t starts_r[CATEGORY_LIMIT + 1]);

#endif
