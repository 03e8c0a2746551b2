#include "trainer/fit/dataset.h"

#include "model/base/ranking.h"

GArray *examples_where(const struct corpus *corpus, bool held_in, bool held_out)
{
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    for (uint32_t i = 0; i < corpus->example_count; i++) {
        if (corpus->examples[i].weight > 0 && (corpus->examples[i].held_out ? held_out : held_in))
            g_array_append_val(examples, i);
    }
    return examples;
}

/* The most that any category may give. Small categories leave their unused share to the rest. */
static size_t category_quota(const size_t *sizes, size_t category_count, size_t limit)
{
    size_t low = 1;
    size_t high = MAX(limit, 1);

    while (low < high) {
        size_t quota = high - (high - low) / 2;
        size_t total = 0;

        for (size_t i = 0; i < category_count; i++)
            total += MIN(sizes[i], quota);
        if (total <= limit)
            low = quota;
        else
            high = quota - 1;
    }
    return low;
}

/* The corpus is in a random-looking order, so each category's first examples are a fair sample. */
GArray *examples_sample(const struct corpus *corpus, const GArray *examples, size_t limit)
{
    GArray *sample = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    size_t sizes[CLASS_LIMIT] = {0};
    size_t taken[CLASS_LIMIT] = {0};

    for (guint i = 0; i < examples->len; i++)
        sizes[corpus->examples[g_array_index(examples, uint32_t, i)].category]++;
    size_t quota = category_quota(sizes, corpus->class_count, limit);
    for (guint i = 0; i < examples->len; i++) {
        uint32_t example = g_array_index(examples, uint32_t, i);

        if (taken[corpus->examples[example].category]++ < quota)
            g_array_append_val(sample, example);
    }
    return sample;
}

uint32_t *dataset_by_category(const struct dataset *dataset, size_t starts_r[CLASS_LIMIT + 1])
{
    uint32_t *positions = g_new(uint32_t, dataset_size(dataset));
    size_t next[CLASS_LIMIT] = {0};

    for (size_t i = 0; i < dataset_size(dataset); i++)
        next[dataset_example(dataset, i)->category]++;
    starts_r[0] = 0;
    for (size_t category = 0; category < dataset->corpus->class_count; category++) {
        starts_r[category + 1] = starts_r[category] + next[category];
        next[category] = starts_r[category];
    }
    for (uint32_t i = 0; i < dataset_size(dataset); i++)
        positions[next[dataset_example(dataset, i)->category]++] = i;
    return positions;
}

struct dataset dataset_excerpt(const struct dataset *dataset, size_t limit)
{
    struct dataset excerpt = {dataset->corpus, dataset->bags, g_array_copy(dataset->examples)};

    g_array_set_size(excerpt.examples, (guint)MIN(dataset_size(dataset), limit));
    return excerpt;
}

float *dataset_ages(const struct dataset *dataset)
{
    g_autofree uint64_t *ranks = g_new(uint64_t, dataset_size(dataset));
    float *ages = g_new(float, dataset_size(dataset));
    size_t dated = 0;

    for (uint32_t i = 0; i < dataset_size(dataset); i++) {
        int64_t date = dataset_example(dataset, i)->date;

        ages[i] = -1;
        if (dataset->corpus->dated && date > 0)
            ranks[dated++] = rank_make((float)date, i);
    }
    ranks_best(ranks, dated, dated);
    for (size_t i = 0; i < dated; i++)
        ages[rank_item(ranks[i])] = (float)i;
    return ages;
}

void dataset_group_sizes(const struct dataset *dataset, struct group_sizes *sizes_r)
{
    *sizes_r = (struct group_sizes){0};
    for (size_t i = 0; i < dataset_size(dataset); i++) {
        const struct example *example = dataset_example(dataset, i);

        sizes_r->of[example->category][dataset_script(dataset, i)] += example_presence(example);
    }
}
