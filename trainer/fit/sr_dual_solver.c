/*
 * Signed support is Lᵀβ, where L holds each message's targets. After the Gaussian step
 * β = P Hᵀy, so it is Wᵀy with W = H A and (HᵀH + Λ) A = L: ridge regression in its dual form,
 * with Λ = λ over each message's weight. Gauss-Seidel passes over the messages solve for A and
 * keep W up to date. The one-sided loss only keeps each entry of A from changing sign (Hsieh et
 * al., "A Dual Coordinate Descent Method for Large-scale Linear SVM").
 */
#include "trainer/fit/sr_dual_solver.h"

#include <math.h>
#include <string.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/algebra.h"
#include "trainer/fit/term_table_builder.h"

/* Categories are independent, and are solved in blocks of a few vectors' width. */
enum {
    ROWS_AHEAD = 24, /* fetched before they are needed */
    VECTOR_LANES = 8,
    USUAL_LANES = 32,
    MOST_LANES = 64, /* for so many categories that there are blocks to spare for every core */
};

struct problem {
    const struct dataset *dataset;
    const struct vocabulary *vocabulary;
    const struct sr_table_settings *settings;
    struct objective objective;
    size_t lanes;   /* categories in a block */
    float **blocks; /* W: by block, then by term, then by lane */
};

/* One block's state. */
struct descent {
    const struct problem *problem;
    size_t first_category;
    float *weights;
    float *coefficients; /* A: by message, then by lane */
    float intercepts[SCRIPTS][MOST_LANES];
    struct table_input input;
};

static inline void add_scaled(float *restrict sum, const float *restrict row, float factor,
                              size_t lanes)
{
    for (size_t lane = 0; lane < lanes; lane++)
        sum[lane] += factor * row[lane];
}

/* Moves one message's coefficients to their best values. False if they were there already. */
__attribute__((always_inline)) static inline bool find_steps(struct descent *descent, size_t i,
                                                             const float *scores, float square,
                                                             float *steps_r, size_t lanes)
{
    const struct problem *problem = descent->problem;
    const struct objective *objective = &problem->objective;
    uint32_t category = dataset_example(problem->dataset, i)->category;
    size_t own = category - descent->first_category; /* past the lanes, if it is in another block */
    float *coefficients = descent->coefficients + i * lanes;
    float lambda = objective->lambdas[i];
    float bound = problem->settings->one_sided ? 0 : INFINITY;
    float after[MOST_LANES];
    int moved = 0;

    for (size_t lane = 0; lane < lanes; lane++) {
        float best = (objective->other_target - scores[lane] + square * coefficients[lane]) /
                     (square + lambda);

        after[lane] = MIN(best, bound);
    }
    if (own < lanes) {
        float best = (objective->own_targets[category] - scores[own] + square * coefficients[own]) /
                     (square + lambda);

        after[own] = MAX(best, -bound);
    }
    for (size_t lane = 0; lane < lanes; lane++) {
        steps_r[lane] = after[lane] - coefficients[lane];
        coefficients[lane] = after[lane];
        moved |= steps_r[lane] != 0;
    }
    return moved;
}

__attribute__((always_inline)) static inline void visit_lanes(struct descent *descent, size_t i,
                                                              size_t lanes)
{
    const struct problem *problem = descent->problem;
    const uint32_t *entries = descent->input.entries;
    uint8_t script = dataset_script(problem->dataset, i);
    float freedom = problem->objective.has_intercept[script] ? 1 : 0;
    float *weights = descent->weights;
    float *values = descent->input.values;
    size_t size = descent->input.count;
    float square = freedom;
    float sums[MOST_LANES] = {0};
    float scores[MOST_LANES];
    float steps[MOST_LANES];

    for (size_t at = 0; at < size; at++) {
        const float *ahead =
            weights + entry_column(entries[MIN(at + ROWS_AHEAD, size - 1)]) * lanes;

        __builtin_prefetch(ahead, 1);
        __builtin_prefetch(ahead + lanes - 1, 1);
        add_scaled(sums, weights + entry_column(entries[at]) * lanes, values[at], lanes);
        float paced = values[at] * problem->objective.step_sizes[entry_column(entries[at])];
        square += values[at] * paced;
        values[at] = paced;
    }
    for (size_t lane = 0; lane < lanes; lane++)
        scores[lane] = sums[lane] + descent->intercepts[script][lane];
    if (!find_steps(descent, i, scores, square, steps, lanes))
        return;
    memcpy(sums, steps, lanes * sizeof(*sums));
    add_scaled(descent->intercepts[script], sums, freedom, lanes);
    for (size_t at = 0; at < size; at++)
        add_scaled(weights + entry_column(entries[at]) * lanes, sums, values[at], lanes);
}

/* With the width a constant, a message's sums stay in registers. */
VECTORISED static void visit(struct descent *descent, size_t i)
{
    const struct problem *problem = descent->problem;

    table_input_read(&descent->input, dataset_bag(problem->dataset, i), problem->vocabulary,
                     problem->settings);
    switch (problem->lanes) {
    case VECTOR_LANES:
        visit_lanes(descent, i, VECTOR_LANES);
        break;
    case 2 * VECTOR_LANES:
        visit_lanes(descent, i, 2 * VECTOR_LANES);
        break;
    case 3 * VECTOR_LANES:
        visit_lanes(descent, i, 3 * VECTOR_LANES);
        break;
    case USUAL_LANES:
        visit_lanes(descent, i, USUAL_LANES);
        break;
    default:
        visit_lanes(descent, i, MOST_LANES);
    }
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
    size_t count = dataset_size(problem->dataset);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint32_t *order = g_new0(uint32_t, count);
    struct descent descent = {
        .problem = problem,
        .first_category = block * problem->lanes,
        .weights = large_new(vocabulary_size(problem->vocabulary), problem->lanes * sizeof(float)),
        .coefficients = large_new(count, problem->lanes * sizeof(float)),
        .input = table_input_new(problem->dataset),
    };

    for (unsigned pass = 0; pass < problem->settings->passes; pass++) {
        shuffle(order, count, random);
        for (size_t i = 0; i < count; i++)
            visit(&descent, order[i]);
    }
    table_input_release(&descent.input);
    large_free(descent.coefficients);
    problem->blocks[block] = descent.weights;
}

static void gather_row(const void *context, size_t term, float *weights_r)
{
    const struct problem *problem = context;
    size_t count = problem->dataset->corpus->class_count;
    size_t lanes = problem->lanes;

    for (size_t block = 0, first = 0; first < count; block++, first += lanes)
        memcpy(weights_r + first, problem->blocks[block] + term * lanes,
               MIN(lanes, count - first) * sizeof(float));
}

static size_t divide_up(size_t dividend, size_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

struct term_table sr_table_fit(const struct dataset *dataset, const struct vocabulary *vocabulary,
                               const struct sr_table_settings *settings)
{
    size_t categories = dataset->corpus->class_count;
    bool wide = categories > (size_t)4 * MOST_LANES;
    size_t block_count = divide_up(categories, wide ? MOST_LANES : USUAL_LANES);
    g_autofree float **blocks = g_new(float *, block_count);
    struct problem problem = {
        .dataset = dataset,
        .vocabulary = vocabulary,
        .settings = settings,
        .lanes =
            wide ? MOST_LANES : divide_up(categories, block_count * VECTOR_LANES) * VECTOR_LANES,
        .blocks = blocks,
    };

    objective_set(&problem.objective, dataset, vocabulary, settings);
    parallel_for(block_count, 1, solve_block, &problem);
    struct term_table table = term_table_build(table_row_count(vocabulary, settings), categories,
                                               ROUND_COMPACT, gather_row, &problem);
    for (size_t i = 0; i < block_count; i++)
        large_free(blocks[i]);
    objective_release(&problem.objective);
    return table;
}
