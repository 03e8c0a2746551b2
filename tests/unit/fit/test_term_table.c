#include <math.h>

#include "model/base/ranking.h"
#include "tests/unit/fit/toy.h"
#include "trainer/fit/term_table_builder.h"

enum {
    ROWS = 700,
    PICKS = 600,
};

struct weights {
    size_t category_count;
    float *cells;
};

static void copy_row(const void *context, size_t term, float *weights_r)
{
    const struct weights *weights = context;

    memcpy(weights_r, weights->cells + term * weights->category_count,
           weights->category_count * sizeof(float));
}

/* Each row has a few weights, all of one order of size, so that no layout drops any. */
static struct weights random_weights(GRand *random, size_t category_count)
{
    struct weights weights = {category_count, g_new0(float, category_count *ROWS)};

    for (size_t i = 0; i < ROWS * 8; i++)
        weights.cells[i / 8 * category_count + g_rand_int(random) % category_count] =
            (float)g_rand_double_range(random, 0.2, 1) * (g_rand_boolean(random) ? 1.0F : -1.0F);
    return weights;
}

static void check_sums(GRand *random, size_t category_count)
{
    struct weights weights = random_weights(random, category_count);
    struct term_table table =
        term_table_build(ROWS, category_count, ROUND_COMPACT, copy_row, &weights);
    uint32_t entries[PICKS];
    float values[PICKS];
    float fast[TABLE_SUMS];
    float plain[TABLE_SUMS];
    double exact[CATEGORY_LIMIT] = {0};

    for (size_t i = 0; i < PICKS; i++) {
        uint32_t term = g_rand_int(random) % (ROWS + 50);

        entries[i] = entry_make(term, 1);
        values[i] = (float)g_rand_double(random);
        for (size_t category = 0; category < category_count && term < ROWS; category++)
            exact[category] += values[i] * weights.cells[term * category_count + category];
    }
    term_table_sum(&table, entries, values, PICKS, fast);
    term_table_sum_plain(&table, entries, values, PICKS, plain);
    assert_memory_equal(fast, plain, category_count * sizeof(float));
    for (size_t category = 0; category < category_count; category++)
        assert_float_equal(fast[category], exact[category], 0.15);
    term_table_release(&table);
    g_free(weights.cells);
}

static void test_vector_and_plain_sums_agree_in_every_layout(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    (void)state;
    for (size_t category_count = 2; category_count <= TABLE_DENSE_LIMIT + 1; category_count++)
        check_sums(random, category_count);
    check_sums(random, CATEGORY_LIMIT);
}

static void test_ranking_picks_the_highest_in_order(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    (void)state;
    for (uint32_t count = 0; count < 200; count++) {
        size_t wanted = g_rand_int(random) % (count + 3);
        uint64_t ranks[200];
        float scores[200] = {0};

        for (uint32_t i = 0; i < count; i++)
            ranks[i] = rank_make(scores[i] = (float)g_rand_int_range(random, -9, 9), i);
        size_t found = ranks_best(ranks, count, wanted);
        assert_int_equal(found, MIN(wanted, count));
        for (size_t place = 0; place < found; place++) {
            uint32_t best = 0;

            for (uint32_t i = 1; i < count; i++)
                best = scores[i] > scores[best] ? i : best;
            assert_int_equal(rank_item(ranks[place]), best);
            assert_float_equal(rank_score(ranks[place]), scores[best], 0);
            scores[best] = -INFINITY;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_vector_and_plain_sums_agree_in_every_layout),
        cmocka_unit_test(test_ranking_picks_the_highest_in_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
