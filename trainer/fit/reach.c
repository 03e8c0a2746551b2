/*
 * The labels take a short random walk along the links between threads, and a thread's reach is how
 * much of them arrives. With few labels it is low in some corners of their own topics too. So it is
 * also measured for each labelled thread, without that thread's label, and mail is called foreign
 * only as far as low reach is much commoner in the pile (Benjamini and Hochberg's rule).
 */
#include "trainer/fit/reach.h"

#include <math.h>

enum {
    WALK_STEPS = 5,
    LOTS = 16, /* of threads: each lot's labels walk by themselves, so that they can be left out */
    LEVELS = 20,
};

/* Of the usual reach. */
static const float always_foreign = 0.03F;
static const float never_foreign = 0.6F;
/* Of the mail that is called foreign, this much at most may be so by chance. */
static const double false_share = 0.5;

/* Takes `mass`, which has a row for each thread. */
static struct dense walk(const struct semantic_space *space, struct dense mass)
{
    for (unsigned step = 0; step < WALK_STEPS; step++) {
        struct dense next = sparse_multiply(&space->links, &mass);

        dense_release(&mass);
        mass = next;
    }
    return mass;
}

/* Some classes are labelled more thinly than others, and their labels carry more. */
static struct dense place_labels(const struct semantic_space *space, const struct dataset *labelled)
{
    struct dense plain = dense_new(space->points.rows, 1);
    struct dense mass = dense_new(space->points.rows, LOTS);
    float densities[CLASS_LIMIT] = {0};
    float counts[CLASS_LIMIT] = {0};

    for (size_t i = 0; i < dataset_size(labelled); i++)
        plain.cells[semantic_space_row(space, labelled, i)] = 1;
    plain = walk(space, plain);
    for (size_t i = 0; i < dataset_size(labelled); i++) {
        uint32_t label = dataset_example(labelled, i)->category;

        densities[label] += plain.cells[semantic_space_row(space, labelled, i)];
        counts[label]++;
    }
    for (size_t i = 0; i < dataset_size(labelled); i++) {
        uint32_t label = dataset_example(labelled, i)->category;
        uint32_t row = semantic_space_row(space, labelled, i);

        if (densities[label] > 0)
            dense_row(&mass, row)[row % LOTS] = counts[label] / densities[label];
    }
    dense_release(&plain);
    return mass;
}

/* By thread, from the other lots, where 1 is usual among the threads that the labels do reach. */
static float *measure_reach(const struct semantic_space *space, const struct dataset *labelled)
{
    struct dense mass = walk(space, place_labels(space, labelled));
    float *reach = g_new0(float, mass.rows);
    double sum = 0;
    double square = 0;

    for (size_t row = 0; row < mass.rows; row++) {
        for (size_t lot = 0; lot < LOTS; lot++)
            reach[row] += lot != row % LOTS ? dense_row(&mass, row)[lot] : 0;
        sum += reach[row];
        square += reach[row] * reach[row];
    }
    for (size_t row = 0; row < mass.rows && square > 0; row++)
        reach[row] *= (float)(sum / square);
    dense_release(&mass);
    return reach;
}

static size_t count_below(const struct semantic_space *space, const struct dataset *dataset,
                          const float *reach, float bar)
{
    size_t count = 0;

    for (size_t i = 0; i < dataset_size(dataset); i++)
        count += reach[semantic_space_row(space, dataset, i)] < bar;
    return count;
}

static float choose_bar(const struct semantic_space *space, const struct dataset *labelled,
                        const struct dataset *pile, const float *reach)
{
    for (unsigned level = LEVELS; level > 1; level--) {
        float bar = never_foreign * (float)level / LEVELS;
        /* One deviation more than was seen, as a few dozen labels swing widely. */
        double seen = (double)count_below(space, labelled, reach, bar);
        double by_chance = (seen + sqrt(seen) + 1) / (double)(dataset_size(labelled) + 1);

        if (by_chance * (double)dataset_size(pile) <=
            false_share * (double)count_below(space, pile, reach, bar))
            return bar;
    }
    return always_foreign;
}

bool *reach_find_foreign(const struct semantic_space *space, const struct dataset *labelled,
                         const struct dataset *pile)
{
    g_autofree float *reach = measure_reach(space, labelled);
    float bar = choose_bar(space, labelled, pile, reach);
    bool *foreign = g_new(bool, dataset_size(pile));

    /* Near the bar some mail is let off, and so still teaches which category is the nearest. */
    for (size_t i = 0; i < dataset_size(pile); i++) {
        uint32_t row = semantic_space_row(space, pile, i);

        foreign[i] = reach[row] < (row % 3 == 0 ? MAX(bar / 4, always_foreign) : bar);
    }
    return foreign;
}
