/* The part of a corpus that one model learns from or is tried on. */
#ifndef TRAINER_FIT_DATASET_H
#define TRAINER_FIT_DATASET_H

#include "model/score/verdict.h"
#include "trainer/fit/bags.h"

struct dataset {
    const struct corpus *corpus;
    const struct bags *bags;
    GArray *examples; /* of uint32_t: indexes into the corpus, rising */
};

/* The caller frees the arrays that these return. */
GArray *examples_where(const struct corpus *corpus, bool held_in, bool held_out);
/* At most about `limit` of them. The largest categories give way first. */
GArray *examples_sample(const struct corpus *corpus, const GArray *examples, size_t limit);

static inline struct dataset dataset_sample(const struct dataset *dataset, size_t limit)
{
    return (struct dataset){dataset->corpus, dataset->bags,
                            examples_sample(dataset->corpus, dataset->examples, limit)};
}

/* At most `limit` of them, with the categories in proportion. */
struct dataset dataset_excerpt(const struct dataset *dataset, size_t limit);

static inline void dataset_release(struct dataset *dataset)
{
    g_clear_pointer(&dataset->examples, g_array_unref);
}

static inline size_t dataset_size(const struct dataset *dataset)
{
    return dataset->examples->len;
}

static inline uint32_t dataset_index(const struct dataset *dataset, size_t i)
{
    return g_array_index(dataset->examples, uint32_t, i);
}

static inline const struct example *dataset_example(const struct dataset *dataset, size_t i)
{
    return &dataset->corpus->examples[dataset_index(dataset, i)];
}

static inline const struct bag *dataset_bag(const struct dataset *dataset, size_t i)
{
    return &dataset->bags->list[dataset_index(dataset, i)];
}

static inline uint8_t dataset_script(const struct dataset *dataset, size_t i)
{
    return dataset->bags->scripts[dataset_index(dataset, i)];
}

/*
 * By position: how many of the dataset's messages are newer, or -1 if that is not known. Ranks
 * serve better than dates, as one wrong clock changes nothing. The caller frees them.
 */
float *dataset_ages(const struct dataset *dataset);

/* What an example adds to its class's size. Never 0, so that sizes can be divided by. */
static inline float example_presence(const struct example *example)
{
    return example->redundant ? example->weight / 16 : example->weight;
}

/* How much mail each category has in each script, by the examples' weights. */
struct group_sizes {
    float of[CLASS_LIMIT][SCRIPTS];
};

void dataset_group_sizes(const struct dataset *dataset, struct group_sizes *sizes_r);

static inline float dataset_group_size(const struct dataset *dataset,
                                       const struct group_sizes *sizes, size_t i)
{
    return sizes->of[dataset_example(dataset, i)->category][dataset_script(dataset, i)];
}

/*
 * Positions in the dataset, grouped by category: category c's are from starts_r[c] up to
 * starts_r[c + 1]. The caller frees them.
 */
uint32_t *dataset_by_category(const struct dataset *dataset, size_t starts_r[CLASS_LIMIT + 1]);

#endif
