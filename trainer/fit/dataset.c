#include "trainer/fit/dataset.h"

GArray *examples_where(const struct corpus *corpus, bool held_in, bool held_out)
{
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    for (uint32_t i = 0; i < corpus->example_count; i++) {
        if (corpus->examples[i].held_out ? held_out : held_in)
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
    size_t sizes[CATEGORY_LIMIT] = {0};
    size_t taken[CATEGORY_LIMIT] = {0};

    for (guint i = 0; i < examples->len; i++)
        sizes[corpus->examples[g_array_index(examples, uint32_t, i)].category]++;
    size_t quota = category_quota(sizes, corpus->category_count, limit);
    for (guint i = 0; i < examples->len; i++) {
        uint32_t example = g_array_index(examples, uint32_t, i);

        if (taken[corpus->examples[example].category]++ < quota)
            g_array_append_val(sample, example);
    }
    return sample;
}

uint32_t *lesson_by_category(const struct lesson *lesson, size_t starts_r[CATEGORY_LIMIT + 1])
{
    uint32_t *positions = g_new(uint32_t, lesson_size(lesson));
    size_t next[CATEGORY_LIMIT] = {0};

    for (size_t i = 0; i < lesson_size(lesson); i++)
        next[lesson_example(lesson, i)->category]++;
    starts_r[0] = 0;
    for (size_t category = 0; category < lesson->corpus->category_count; category++) {
        starts_r[category + 1] = starts_r[category] + next[category];
        next[category] = starts_r[category];
    }
    for (uint32_t i = 0; i < lesson_size(lesson); i++)
        positions[next[lesson_example(lesson, i)->category]++] = i;
    return positions;
}

struct lesson lesson_excerpt(const struct lesson *lesson, size_t limit)
{
    struct lesson excerpt = {lesson->corpus, lesson->bags, g_array_copy(lesson->examples)};

    g_array_set_size(excerpt.examples, (guint)MIN(lesson_size(lesson), limit));
    return excerpt;
}

void lesson_group_sizes(const struct lesson *lesson, struct group_sizes *sizes_r)
{
    *sizes_r = (struct group_sizes){0};
    for (size_t i = 0; i < lesson_size(lesson); i++) {
        const struct example *example = lesson_example(lesson, i);

        sizes_r->of[example->category][lesson_script(lesson, i)] += example->weight;
    }
}
