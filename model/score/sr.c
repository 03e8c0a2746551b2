#include "model/score/sr.h"

#include <math.h>
#include <string.h>

static uint32_t category_of(const struct abcs_problem *problem, size_t i)
{
    return problem->dictionary->exemplars[problem->exemplars[i]].category;
}

/* Writes Hᵀy and returns |y|². */
static float find_overlaps(const struct abcs_problem *problem, const struct query *query,
                           float *overlaps_r)
{
    size_t word_count = problem->dictionary->postings.count;
    float square = 0;

    for (size_t i = 0; i < query->count; i++) {
        if (entry_column(query->entries[i]) < word_count)
            problem->by_word[entry_column(query->entries[i])] = query->values[i];
        square += query->values[i] * query->values[i];
    }
    for (size_t i = 0; i < problem->count; i++)
        overlaps_r[i] = abcs_gather(problem, i);
    for (size_t i = 0; i < query->count; i++) {
        if (entry_column(query->entries[i]) < word_count)
            problem->by_word[entry_column(query->entries[i])] = 0;
    }
    return square;
}

/* |y - Hδ|² - |y|² = δᵀ(HᵀHδ - 2Hᵀy), where δ keeps one category's coefficients. */
static float residual_change(const struct abcs_problem *problem, const float *overlaps,
                             const float *beta, uint32_t category)
{
    float change = 0;

    for (size_t i = 0; i < problem->count; i++) {
        if (category_of(problem, i) == category)
            abcs_spread(problem, i, beta[i]);
    }
    for (size_t i = 0; i < problem->count; i++) {
        if (category_of(problem, i) == category)
            change += beta[i] * (abcs_gather(problem, i) - 2 * overlaps[i]);
    }
    for (size_t i = 0; i < problem->count; i++) {
        if (category_of(problem, i) == category)
            abcs_clear(problem, i);
    }
    return change;
}

static void add_support(const struct abcs_problem *problem, enum sr_rule rule, const float *beta,
                        float *support)
{
    for (size_t i = 0; i < problem->count; i++) {
        float *own = &support[category_of(problem, i)];

        if (rule == SR_RULE_SIGNED)
            *own += beta[i];
        else if (rule == SR_RULE_MAX)
            *own = fmaxf(*own, beta[i]);
        else
            *own = hypotf(*own, beta[i]);
    }
}

static bool choose_exemplars(struct sr_solver *solver, const struct dictionary *dictionary,
                             size_t shortlist, const struct query *query)
{
    solver->count = shortlist > 0 ? shortlist : dictionary->vectors.count;
    uint32_t *chosen = scratch_reserve(&solver->chosen, solver->count, sizeof(*chosen));

    solver->exemplars = chosen;
    if (chosen == NULL)
        return false;
    if (shortlist > 0)
        return dictionary_nearest(dictionary, &solver->search, query, chosen, &solver->count);
    for (size_t i = 0; i < solver->count; i++)
        chosen[i] = (uint32_t)i;
    return true;
}

bool sr_solve(struct sr_solver *solver, const struct dictionary *dictionary,
              const struct sr_settings *settings, const struct query *query, float *support_r,
              size_t category_count)
{
    if (!choose_exemplars(solver, dictionary, settings->shortlist, query))
        return false;
    struct abcs_problem problem = {
        .dictionary = dictionary,
        .exemplars = solver->exemplars,
        .count = solver->count,
        .by_word = scratch_reserve(&solver->by_word, dictionary->postings.count, sizeof(float)),
    };
    float *beta = scratch_reserve(&solver->vectors, 2 * problem.count, sizeof(*beta));
    if (beta == NULL || problem.by_word == NULL)
        return false;

    float *overlaps = beta + problem.count;
    float square = find_overlaps(&problem, query, overlaps);
    if (!abcs_solve(&problem, &settings->abcs, overlaps, &solver->abcs, beta))
        return false;
    solver->beta = beta;

    memset(support_r, 0, category_count * sizeof(*support_r));
    if (settings->rule != SR_RULE_RESIDUAL) {
        add_support(&problem, settings->rule, beta, support_r);
        return true;
    }
    for (uint32_t category = 0; category < category_count; category++) {
        float left = square + residual_change(&problem, overlaps, beta, category);

        support_r[category] = sqrtf(square) - sqrtf(fmaxf(left, 0));
    }
    return true;
}

void sr_solver_release(struct sr_solver *solver)
{
    neighbour_search_release(&solver->search);
    scratch_release(&solver->chosen);
    scratch_release(&solver->vectors);
    scratch_release(&solver->by_word);
    scratch_release(&solver->abcs);
}

bool sr_settings_are_valid(const struct sr_settings *settings)
{
    return settings->rule < SR_RULES && settings->shortlist <= SHORTLIST_LIMIT &&
           settings->abcs.sparse_steps <= ABCS_STEP_LIMIT &&
           settings->abcs.iterations <= ABCS_ITERATION_LIMIT;
}
