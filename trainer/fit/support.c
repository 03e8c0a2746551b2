/*
 * Signed support is Lᵀβ, where L holds each message's targets. After the Gaussian step
 * β = P Hᵀy, so it is Wᵀy with W = H A and (HᵀH + Λ) A = L: ridge regression in its dual form,
 * with Λ = λ over each message's weight. Gauss-Seidel passes over the messages solve for A and
 * keep W up to date. The one-sided loss only keeps each entry of A from changing sign (Hsieh et
 * al., "A Dual Coordinate Descent Method for Large-scale Linear SVM").
 *
 * If most mail in some script is in one category, that script's everyday words would all speak for
 * it. So a script may have an intercept, which takes up that pull while W is learnt and is then
 * thrown away.
 */
#include "trainer/fit/support.h"

#include <math.h>

#include "model/ranking.h"
#include "trainer/fit/memory.h"
#include "trainer/fit/term_table_builder.h"
#include "trainer/fit/vectorised.h"
#include "trainer/parallel.h"

/* Categories are independent, and are solved a cache line's worth at a time. */
enum {
    LANES = 16
};

struct lanes {
    float of[LANES];
};

struct problem {
    const struct lesson *lesson;
    const struct vocabulary *vocabulary;
    const struct support_settings *settings;
    float *lambdas; /* by message */
    bool has_intercept[SCRIPTS];
    struct lanes **blocks; /* W: by block of categories, then by term */
};

/* One block's state. */
struct descent {
    const struct problem *problem;
    size_t first_category;
    struct lanes *weights;
    struct lanes *coefficients; /* A, by message */
    struct lanes intercepts[SCRIPTS];
    float *values;
};

static inline void add_scaled(struct lanes *restrict sum, const struct lanes *restrict row,
                              float factor)
{
    for (size_t lane = 0; lane < LANES; lane++)
        sum->of[lane] += factor * row->of[lane];
}

/* Moves one message's coefficients to their best values. False if they were there already. */
static inline bool find_steps(struct descent *descent, size_t i, const struct lanes *scores,
                              float square, struct lanes *steps_r)
{
    const struct problem *problem = descent->problem;
    size_t own = lesson_example(problem->lesson, i)->category - descent->first_category;
    float other_target = -1 / (float)problem->lesson->corpus->category_count;
    float lambda = problem->lambdas[i];
    bool moved = false;

    for (size_t lane = 0; lane < LANES; lane++) {
        float before = descent->coefficients[i].of[lane];
        float target = lane == own ? 1 + other_target : other_target;
        float after = before + (target - scores->of[lane] - lambda * before) / (square + lambda);

        if (problem->settings->one_sided && (lane == own ? after < 0 : after > 0))
            after = 0;
        descent->coefficients[i].of[lane] = after;
        steps_r->of[lane] = after - before;
        moved |= after != before;
    }
    return moved;
}

VECTORISED static void visit(struct descent *descent, size_t i)
{
    const struct lesson *lesson = descent->problem->lesson;
    const struct bag *bag = lesson_bag(lesson, i);
    const uint32_t *entries = bag->entries;
    struct lanes *weights = descent->weights;
    uint8_t script = lesson_script(lesson, i);
    struct lanes *intercept = &descent->intercepts[script];
    float *values = descent->values;
    size_t size = bag_size(bag);
    struct lanes scores = *intercept;
    struct lanes steps;
    float freedom = descent->problem->has_intercept[script] ? 1 : 0;
    float square = freedom;

    for (size_t at = 0; at < size; at++)
        __builtin_prefetch(&weights[entry_column(entries[at])], 1, 2);
    bag_weigh_words(bag, descent->problem->vocabulary, values);
    bag_weigh_rest(bag, descent->problem->vocabulary, values);
    for (size_t at = 0; at < size; at++) {
        add_scaled(&scores, &weights[entry_column(entries[at])], values[at]);
        square += values[at] * values[at];
    }
    if (!find_steps(descent, i, &scores, square, &steps))
        return;
    add_scaled(intercept, &steps, freedom);
    for (size_t at = 0; at < size; at++)
        add_scaled(&weights[entry_column(entries[at])], &steps, values[at]);
}

static void shuffle(uint32_t *order, size_t count, GRand *random)
{
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)g_rand_int_range(random, 0, (gint32)i + 1);

        order[i] = order[other];
        order[other] = (uint32_t)i;
    }
}

static void solve_block(void *context, size_t block, size_t end G_GNUC_UNUSED,
                        size_t worker G_GNUC_UNUSED)
{
    struct problem *problem = context;
    size_t count = lesson_size(problem->lesson);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint32_t *order = g_new0(uint32_t, count);
    g_autofree float *values = g_new(float, problem->lesson->bags->largest + 1);
    struct descent descent = {
        .problem = problem,
        .first_category = block * LANES,
        .weights = large_new(vocabulary_size(problem->vocabulary), sizeof(struct lanes)),
        .coefficients = large_new(count, sizeof(struct lanes)),
        .values = values,
    };

    for (unsigned pass = 0; pass < problem->settings->passes; pass++) {
        shuffle(order, count, random);
        for (size_t i = 0; i < count; i++)
            visit(&descent, order[i]);
    }
    large_free(descent.coefficients);
    problem->blocks[block] = descent.weights;
}

/* By rank, not by date, so that one wrong clock changes nothing. Undated mail is in the middle. */
static void favour_recent(const struct lesson *lesson, float recency, float *weights)
{
    g_autofree uint64_t *ranks = g_new(uint64_t, lesson_size(lesson));
    size_t dated = 0;

    for (uint32_t i = 0; i < lesson_size(lesson); i++) {
        if (lesson_example(lesson, i)->date > 0)
            ranks[dated++] = rank_make((float)lesson_example(lesson, i)->date, i);
    }
    ranks_best(ranks, dated, dated);
    for (size_t i = 0; i < dated; i++)
        weights[rank_item(ranks[i])] *= powf(1 - recency, ((float)i + 0.5F) / (float)dated - 0.5F);
}

/* Every category weighs the same in every script, and the total weight stays as it was. */
static float *find_lambdas(const struct lesson *lesson, const struct group_sizes *sizes,
                           const struct support_settings *settings)
{
    size_t count = lesson_size(lesson);
    float *weights = g_new(float, count);
    double plain_total = 0;
    double total = 0;

    for (size_t i = 0; i < count; i++) {
        plain_total += lesson_example(lesson, i)->weight;
        weights[i] = lesson_example(lesson, i)->weight / lesson_group_size(lesson, sizes, i);
    }
    if (settings->recency > 0)
        favour_recent(lesson, settings->recency, weights);
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    for (size_t i = 0; i < count; i++)
        weights[i] = settings->lambda * (float)(total / plain_total) / weights[i];
    return weights;
}

/* Among how many categories a script's mail is shared: e to the entropy. 0 if only one has any. */
static double script_spread(const struct group_sizes *sizes, size_t category_count, size_t script)
{
    const float more_than_strays = 3;
    size_t holders = 0;
    double total = 0;
    double log_sum = 0;

    for (size_t i = 0; i < category_count; i++) {
        double size = sizes->of[i][script];

        if (size >= more_than_strays) {
            holders++;
            total += size;
            log_sum += size * log(size);
        }
    }
    return holders > 1 ? total / exp(log_sum / total) : 0;
}

/* The most evenly shared script has no intercept, and so carries the categories' own odds. */
static void grant_intercepts(struct problem *problem, const struct group_sizes *sizes)
{
    double spreads[SCRIPTS];
    size_t evenest = 0;

    for (size_t script = 0; script < SCRIPTS; script++) {
        spreads[script] = script_spread(sizes, problem->lesson->corpus->category_count, script);
        problem->has_intercept[script] = spreads[script] > 0;
        if (spreads[script] > spreads[evenest])
            evenest = script;
    }
    problem->has_intercept[evenest] &= problem->settings->ignore_sizes;
}

static void gather_row(const void *context, size_t term, float *weights_r)
{
    const struct problem *problem = context;

    for (size_t i = 0; i < problem->lesson->corpus->category_count; i++)
        weights_r[i] = problem->blocks[i / LANES][term].of[i % LANES];
}

struct term_table support_fit(const struct lesson *lesson, const struct vocabulary *vocabulary,
                              const struct support_settings *settings)
{
    size_t categories = lesson->corpus->category_count;
    size_t block_count = (categories + LANES - 1) / LANES;
    struct group_sizes sizes;

    lesson_group_sizes(lesson, &sizes);
    g_autofree float *lambdas = find_lambdas(lesson, &sizes, settings);
    g_autofree struct lanes **blocks = g_new(struct lanes *, block_count);
    struct problem problem = {lesson, vocabulary, settings, lambdas, .blocks = blocks};

    grant_intercepts(&problem, &sizes);
    parallel_for(block_count, 1, solve_block, &problem);
    struct term_table table = term_table_build(vocabulary_size(vocabulary), categories,
                                               ROUND_COMPACT, gather_row, &problem);
    for (size_t i = 0; i < block_count; i++)
        large_free(blocks[i]);
    return table;
}
