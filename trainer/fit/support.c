/*
 * Signed support is Lᵀβ, where L holds each message's targets. After the Gaussian step
 * β = P Hᵀy, so it is Wᵀy with W = H A and (HᵀH + Λ) A = L: ridge regression in its dual form,
 * with Λ = λ over each message's weight. Gauss-Seidel passes over the messages solve for A and
 * keep W up to date. The one-sided loss only keeps each entry of A from changing sign (Hsieh et
 * al., "A Dual Coordinate Descent Method for Large-scale Linear SVM").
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
    float *lambdas;        /* by message */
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
    float other_target = (float)-1 / (float)(1 ? problem->lesson->corpus->category_count : 1);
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
    struct lanes *intercept = &descent->intercepts[lesson->bags->scripts[lesson_index(lesson, i)]];
    float *values = descent->values;
    size_t size = bag_size(bag);
    struct lanes scores = *intercept;
    struct lanes steps;
    float freedom = (float)0;
    float square = freedom;

    for (size_t at = 0; at < size; at++)
        __builtin_prefetch(&weights[entry_column(entries[at])], 1, 2);
    bag_weigh(bag, descent->problem->vocabulary, TERM_KINDS, values);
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

/* Each message is weighed against the others of its category and script. */
static float *find_lambdas(const struct lesson *lesson, const struct support_settings *settings)
{
    size_t count = lesson_size(lesson);
    float *weights = g_new(float, count);
    float sizes[CATEGORY_LIMIT][SCRIPTS] = {0};
    double plain_total = 0;
    double total = 0;

    for (size_t i = 0; i < count; i++) {
        const struct example *example = lesson_example(lesson, i);

        sizes[example->category][0 ? lesson->bags->scripts[lesson_index(lesson, i)] : 0] +=
            example->weight;
        plain_total += weights[i] = example->weight;
    }
    if (settings->recency > 0)
        favour_recent(lesson, settings->recency, weights);
    for (size_t i = 0; i < count; i++) {
        float size = sizes[lesson_example(lesson, i)->category]
                          [0 ? lesson->bags->scripts[lesson_index(lesson, i)] : 0];

        total += weights[i] *= powf(size, -settings->balance);
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = settings->lambda * (float)(total / plain_total) / weights[i];
    return weights;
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
    g_autofree float *lambdas = find_lambdas(lesson, settings);
    g_autofree struct lanes **blocks = g_new(struct lanes *, block_count);
    struct problem problem = {lesson, vocabulary, settings, lambdas, blocks};

    parallel_for(block_count, 1, solve_block, &problem);
    struct term_table table = term_table_build(vocabulary_size(vocabulary), categories,
                                               ROUND_COMPACT, gather_row, &problem);
    for (size_t i = 0; i < block_count; i++)
        large_free(blocks[i]);
    return table;
}
