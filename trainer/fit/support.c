/*
 * Signed support is Lᵀβ, where L holds each message's targets. After the Gaussian step
 * β = P Hᵀy, so it is Wᵀy with W = H A and (HᵀH + Λ) A = L: ridge regression in its dual form,
 * with Λ = λ over each message's weight. Gauss-Seidel passes over the messages solve for A and
 * keep W up to date. The one-sided loss only keeps each entry of A from changing sign (Hsieh et
 * al., "A Dual Coordinate Descent Method for Large-scale Linear SVM").
 *
 * Dropout keeps the table from resting on a few frequent terms, such as a list's footer. On average
 * it adds to each term's penalty in proportion to the term's summed squares (Wager, Wang and Liang,
 * "Dropout Training as Adaptive Regularization"), which here just slows that term's row.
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

/* Categories are independent, and are solved in blocks of a few vectors' width. */
enum {
    VECTOR_LANES = 8,
    MOST_LANES = 32,
};

struct problem {
    const struct lesson *lesson;
    const struct vocabulary *vocabulary;
    const struct support_settings *settings;
    float *lambdas;                    /* by message */
    float *paces;                      /* by term: λ over its whole penalty */
    float own_targets[CATEGORY_LIMIT]; /* for a message in its own category */
    float other_target;
    bool has_intercept[SCRIPTS];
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
    float *values;
};

static inline void add_scaled(float *restrict sum, const float *restrict row, float factor,
                              size_t lanes)
{
    for (size_t lane = 0; lane < lanes; lane++)
        sum[lane] += factor * row[lane];
}

/* Moves one message's coefficients to their best values. False if they were there already. */
static bool find_steps(struct descent *descent, size_t i, const float *scores, float square,
                       float *steps_r)
{
    const struct problem *problem = descent->problem;
    uint32_t category = lesson_example(problem->lesson, i)->category;
    float *coefficients = descent->coefficients + i * problem->lanes;
    float lambda = problem->lambdas[i];
    bool moved = false;

    for (size_t lane = 0; lane < problem->lanes; lane++) {
        bool own = descent->first_category + lane == category;
        float target = own ? problem->own_targets[category] : problem->other_target;
        float before = coefficients[lane];
        float after = before + (target - scores[lane] - lambda * before) / (square + lambda);

        if (problem->settings->one_sided)
            after = own ? MAX(after, 0) : MIN(after, 0);
        coefficients[lane] = after;
        steps_r[lane] = after - before;
        moved |= after != before;
    }
    return moved;
}

__attribute__((always_inline)) static inline void visit_lanes(struct descent *descent, size_t i,
                                                              size_t lanes)
{
    const struct problem *problem = descent->problem;
    const struct bag *bag = lesson_bag(problem->lesson, i);
    const uint32_t *entries = bag->entries;
    uint8_t script = lesson_script(problem->lesson, i);
    float freedom = problem->has_intercept[script] ? 1 : 0;
    float *weights = descent->weights;
    float *values = descent->values;
    size_t size = bag_size(bag);
    float square = freedom;
    float sums[MOST_LANES] = {0};
    float scores[MOST_LANES];
    float steps[MOST_LANES];

    bag_weigh_words(bag, problem->vocabulary, values);
    bag_weigh_rest(bag, problem->vocabulary, values);
    for (size_t at = 0; at < size; at++) {
        const float *ahead = weights + entry_column(entries[MIN(at + 24, size - 1)]) * lanes;

        __builtin_prefetch(ahead, 1);
        __builtin_prefetch(ahead + lanes - 1, 1);
        add_scaled(sums, weights + entry_column(entries[at]) * lanes, values[at], lanes);
        float paced = values[at] * problem->paces[entry_column(entries[at])];
        square += values[at] * paced;
        values[at] = paced;
    }
    for (size_t lane = 0; lane < lanes; lane++)
        scores[lane] = sums[lane] + descent->intercepts[script][lane];
    if (!find_steps(descent, i, scores, square, steps))
        return;
    memcpy(sums, steps, lanes * sizeof(*sums));
    add_scaled(descent->intercepts[script], sums, freedom, lanes);
    for (size_t at = 0; at < size; at++)
        add_scaled(weights + entry_column(entries[at]) * lanes, sums, values[at], lanes);
}

/* With the width a constant, a message's sums stay in registers. */
VECTORISED static void visit(struct descent *descent, size_t i)
{
    switch (descent->problem->lanes) {
    case VECTOR_LANES:
        visit_lanes(descent, i, VECTOR_LANES);
        break;
    case 2 * VECTOR_LANES:
        visit_lanes(descent, i, 2 * VECTOR_LANES);
        break;
    case 3 * VECTOR_LANES:
        visit_lanes(descent, i, 3 * VECTOR_LANES);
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
    size_t count = lesson_size(problem->lesson);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint32_t *order = g_new0(uint32_t, count);
    g_autofree float *values = g_new(float, problem->lesson->bags->largest + 1);
    struct descent descent = {
        .problem = problem,
        .first_category = block * problem->lanes,
        .weights = large_new(vocabulary_size(problem->vocabulary), problem->lanes * sizeof(float)),
        .coefficients = large_new(count, problem->lanes * sizeof(float)),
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

static float *find_paces(const struct lesson *lesson, const struct vocabulary *vocabulary,
                         const struct support_settings *settings)
{
    g_autofree float *values = g_new(float, lesson->bags->largest + 1);
    float *sums = g_new0(float, vocabulary_size(vocabulary));

    for (size_t i = 0; i < lesson_size(lesson) && settings->dropout > 0; i++) {
        const struct bag *bag = lesson_bag(lesson, i);

        bag_weigh_words(bag, vocabulary, values);
        bag_weigh_rest(bag, vocabulary, values);
        for (size_t at = 0, size = bag_size(bag); at < size; at++)
            sums[entry_column(bag->entries[at])] += values[at] * values[at];
    }
    for (size_t term = 0; term < vocabulary_size(vocabulary); term++)
        sums[term] = settings->lambda / (settings->lambda + settings->dropout * sums[term]);
    return sums;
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
    problem->has_intercept[evenest] = false;
}

/*
 * The targets are the one-hot labels, centred. A category with few examples would reach only a
 * fraction of its target on new mail, and always lose to a large one, so it aims higher.
 */
static void set_targets(struct problem *problem, const struct group_sizes *sizes)
{
    const float highest_gain = 4;
    size_t count = problem->lesson->corpus->category_count;
    float *targets = problem->own_targets;
    float least = INFINITY;

    problem->other_target = -1 / (float)count;
    for (size_t i = 0; i < count; i++) {
        float size = 1;

        for (size_t script = 0; script < SCRIPTS; script++)
            size += sizes->of[i][script];
        targets[i] = sqrtf(1 + problem->settings->small_size / size);
        least = MIN(least, targets[i]);
    }
    for (size_t i = 0; i < count; i++)
        targets[i] = MIN(targets[i] / least, highest_gain) * (1 + problem->other_target);
}

static void gather_row(const void *context, size_t term, float *weights_r)
{
    const struct problem *problem = context;
    size_t count = problem->lesson->corpus->category_count;
    size_t lanes = problem->lanes;

    for (size_t block = 0, first = 0; first < count; block++, first += lanes)
        memcpy(weights_r + first, problem->blocks[block] + term * lanes,
               MIN(lanes, count - first) * sizeof(float));
}

static size_t divide_up(size_t dividend, size_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

struct term_table support_fit(const struct lesson *lesson, const struct vocabulary *vocabulary,
                              const struct support_settings *settings)
{
    size_t categories = lesson->corpus->category_count;
    size_t block_count = divide_up(categories, MOST_LANES);
    g_autofree float **blocks = g_new(float *, block_count);
    struct group_sizes sizes;

    lesson_group_sizes(lesson, &sizes);
    g_autofree float *lambdas = find_lambdas(lesson, &sizes, settings);
    g_autofree float *paces = find_paces(lesson, vocabulary, settings);
    struct problem problem = {
        .lesson = lesson,
        .vocabulary = vocabulary,
        .settings = settings,
        .lambdas = lambdas,
        .paces = paces,
        .lanes = divide_up(categories, block_count * VECTOR_LANES) * VECTOR_LANES,
        .blocks = blocks,
    };

    set_targets(&problem, &sizes);
    grant_intercepts(&problem, &sizes);
    parallel_for(block_count, 1, solve_block, &problem);
    struct term_table table = term_table_build(vocabulary_size(vocabulary), categories,
                                               ROUND_COMPACT, gather_row, &problem);
    for (size_t i = 0; i < block_count; i++)
        large_free(blocks[i]);
    return table;
}
