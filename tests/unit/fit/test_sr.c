/* The sparse solver and the folded table against the same mathematics done densely. */
#include <math.h>

#include "model/score/sr.h"
#include "tests/unit/fit/toy.h"
#include "trainer/fit/exemplars.h"
#include "trainer/fit/sr_dual_solver.h"
#include "trainer/fit/term_table_builder.h"

enum {
    CATEGORIES = 4
};

static const struct abcs_settings exact = {
    .lambda = 0.5F, .sigma_squared = 30, .iterations = 200, .tolerance = 1e-6F};
/* Exemplars are stored to ten bits. */
static const float rounding = 2e-3F;

struct fixture {
    struct toy *toy;
    struct toy *unseen;
    struct dictionary dictionary;
    struct sr_solver solver;
    float values[TOY_WORDS];
    struct query query;
    const double *y;
};

static int set_up(void **state)
{
    struct fixture *fixture = g_new0(struct fixture, 1);
    struct toy *toy = fixture->toy = toy_new(1, CATEGORIES);
    struct toy *unseen = fixture->unseen = toy_new(2, CATEGORIES);

    fixture->dictionary = exemplars_build(&toy->dataset, &toy->vocabulary,
                                          (struct exemplar_limits){SIZE_MAX, SIZE_MAX});
    bag_weigh_words(&unseen->bag_list[1], &toy->vocabulary, fixture->values);
    fixture->query =
        (struct query){unseen->entries[1], fixture->values, bag_size(&unseen->bag_list[1])};
    fixture->y = unseen->unit[1];
    *state = fixture;
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;

    sr_solver_release(&fixture->solver);
    exemplars_release(&fixture->dictionary);
    toy_free(fixture->toy);
    toy_free(fixture->unseen);
    g_free(fixture);
    return 0;
}

static void dense_abcs(const struct fixture *fixture, unsigned steps, double *beta)
{
    for (size_t i = 0; i < TOY_MESSAGES; i++)
        beta[i] = toy_dot(fixture->toy->unit[i], fixture->y, TOY_WORDS);
    toy_solve(fixture->toy, exact.lambda, beta);
    while (steps-- > 0) {
        double signs[TOY_MESSAGES];
        double pulled[TOY_MESSAGES];

        for (size_t i = 0; i < TOY_MESSAGES; i++)
            signs[i] = pulled[i] = beta[i] > 0 ? 1 : -1;
        toy_solve(fixture->toy, exact.lambda, pulled);
        double shrink = toy_dot(signs, beta, TOY_MESSAGES) /
                        (toy_dot(signs, pulled, TOY_MESSAGES) + exact.sigma_squared);
        for (size_t i = 0; i < TOY_MESSAGES; i++)
            beta[i] -= shrink * pulled[i];
    }
}

static void dense_support(const struct fixture *fixture, const double *beta, size_t category,
                          double support_r[SR_RULES])
{
    double residual[TOY_WORDS];

    memcpy(residual, fixture->y, sizeof(residual));
    memset(support_r, 0, SR_RULES * sizeof(double));
    for (size_t i = category; i < TOY_MESSAGES; i += CATEGORIES) {
        support_r[SR_RULE_SIGNED] += beta[i];
        support_r[SR_RULE_MAX] = MAX(support_r[SR_RULE_MAX], beta[i]);
        support_r[SR_RULE_L2] += beta[i] * beta[i];
        for (size_t word = 0; word < TOY_WORDS; word++)
            residual[word] -= beta[i] * fixture->toy->unit[i][word];
    }
    support_r[SR_RULE_L2] = sqrt(support_r[SR_RULE_L2]);
    support_r[SR_RULE_RESIDUAL] = 1 - sqrt(toy_dot(residual, residual, TOY_WORDS));
}

static void check_solver(struct fixture *fixture, const struct sr_settings *settings)
{
    double beta[TOY_MESSAGES];
    float support[CATEGORIES];

    dense_abcs(fixture, settings->abcs.sparse_steps, beta);
    assert_true(sr_solve(&fixture->solver, &fixture->dictionary, settings, &fixture->query, support,
                         CATEGORIES));
    assert_int_equal(fixture->solver.count, TOY_MESSAGES);
    for (size_t i = 0; i < TOY_MESSAGES; i++)
        assert_float_equal(fixture->solver.beta[i], beta[fixture->solver.exemplars[i]], rounding);
    for (size_t category = 0; category < CATEGORIES; category++) {
        double expected[SR_RULES];

        dense_support(fixture, beta, category, expected);
        assert_float_equal(support[category], expected[settings->rule], rounding);
    }
}

static void test_solver_follows_the_dense_recursion(void **state)
{
    struct sr_settings settings = {.abcs = exact};

    for (settings.abcs.sparse_steps = 0; settings.abcs.sparse_steps <= 2;
         settings.abcs.sparse_steps++) {
        for (settings.rule = 0; settings.rule < SR_RULES; settings.rule++)
            check_solver(*state, &settings);
    }
}

static void test_a_shortlist_of_everything_is_the_whole_dictionary(void **state)
{
    check_solver(*state, &(struct sr_settings){.shortlist = SHORTLIST_LIMIT, .abcs = exact});
}

static void test_shortlist_holds_the_nearest(void **state)
{
    struct fixture *fixture = *state;
    uint32_t nearest;
    size_t count = 1;

    assert_true(dictionary_nearest(&fixture->dictionary, &fixture->solver.search, &fixture->query,
                                   &nearest, &count));
    assert_int_equal(count, 1);
    for (size_t i = 0; i < TOY_MESSAGES; i++)
        assert_true(toy_dot(fixture->toy->unit[i], fixture->y, TOY_WORDS) <=
                    toy_dot(fixture->toy->unit[nearest], fixture->y, TOY_WORDS));
}

static void test_table_is_signed_support_after_the_gaussian_step(void **state)
{
    struct fixture *fixture = *state;
    struct sr_table_settings settings = {.lambda = exact.lambda, .passes = 60};
    struct term_table table =
        sr_table_fit(&fixture->toy->dataset, &fixture->toy->vocabulary, &settings);
    double beta[TOY_MESSAGES];
    double expected[CATEGORIES] = {0};
    float sums[TABLE_SUMS];

    dense_abcs(fixture, 0, beta);
    for (size_t i = 0; i < TOY_MESSAGES; i++) {
        for (size_t category = 0; category < CATEGORIES; category++)
            expected[category] += beta[i] * ((i % CATEGORIES == category) - 1.0 / CATEGORIES);
    }
    term_table_sum(&table, fixture->query.entries, fixture->values, fixture->query.count, sums);
    for (size_t category = 0; category < CATEGORIES; category++)
        assert_float_equal(sums[category], expected[category], 5e-3);
    term_table_release(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_solver_follows_the_dense_recursion),
        cmocka_unit_test(test_a_shortlist_of_everything_is_the_whole_dictionary),
        cmocka_unit_test(test_shortlist_holds_the_nearest),
        cmocka_unit_test(test_table_is_signed_support_after_the_gaussian_step),
    };

    return cmocka_run_group_tests(tests, set_up, tear_down);
}
