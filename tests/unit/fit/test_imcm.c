/* The sparse, blocked index against Zhao's equations 3 to 7, written out densely. */
#include <lapacke.h>
#include <math.h>

#include "tests/unit/fit/toy.h"
#include "trainer/fit/imcm.h"
#include "trainer/fit/term_table_builder.h"

enum {
    CATEGORIES = 3,
    RANK = 6,
    VOTES = 5,
    TOPIC_COUNT = 3,
};

/* T, from the SVD of the centred term-document matrix. */
static void term_similarity(const struct toy *toy, double t[TOY_WORDS][TOY_WORDS])
{
    double centred[TOY_WORDS][TOY_MESSAGES];
    double u[TOY_WORDS][TOY_MESSAGES];
    double singular[TOY_MESSAGES];
    double unused[TOY_MESSAGES];

    for (size_t word = 0; word < TOY_WORDS; word++) {
        double mean = 0;

        for (size_t i = 0; i < TOY_MESSAGES; i++)
            mean += toy->counts[i][word] / TOY_MESSAGES;
        for (size_t i = 0; i < TOY_MESSAGES; i++)
            centred[word][i] = toy->counts[i][word] - mean;
    }
    assert_int_equal(LAPACKE_dgesvd(LAPACK_ROW_MAJOR, 'S', 'N', TOY_WORDS, TOY_MESSAGES, centred[0],
                                    TOY_MESSAGES, singular, u[0], TOY_MESSAGES, NULL, TOY_MESSAGES,
                                    unused),
                     0);
    for (size_t i = 0; i < TOY_WORDS; i++) {
        for (size_t j = 0; j < TOY_WORDS; j++)
            t[i][j] = toy_dot(u[i], u[j], RANK) /
                      sqrt(toy_dot(u[i], u[i], RANK) * toy_dot(u[j], u[j], RANK));
    }
}

/* One row of A, its K best documents, and their labels counted. */
static void literal_votes(const struct toy *toy, const double *similarity, float *votes_r)
{
    double row[TOY_MESSAGES];

    for (size_t i = 0; i < TOY_MESSAGES; i++) {
        double sum = 0;
        double total = 0;

        for (size_t word = 0; word < TOY_WORDS; word++) {
            double count = toy->counts[i][word] >= TOPIC_COUNT ? toy->counts[i][word] : 0;

            sum += count * similarity[word];
            total += count;
        }
        row[i] = total > 0 ? sum / total : -INFINITY;
    }
    for (size_t vote = 0; vote < VOTES; vote++) {
        size_t best = 0;

        for (size_t i = 1; i < TOY_MESSAGES; i++)
            best = row[i] > row[best] ? i : best;
        votes_r[toy->examples[best].category]++;
        row[best] = -INFINITY;
    }
}

static void check_against_the_paper(uint32_t seed)
{
    const struct imcm_settings settings = {.rank = RANK,
                                           .topic_count = TOPIC_COUNT,
                                           .rounds = 8,
                                           .word_limit = TOY_WORDS,
                                           .document_limit = TOY_MESSAGES};
    struct toy *toy = toy_new(seed, CATEGORIES);
    double t[TOY_WORDS][TOY_WORDS];
    struct imcm_index index;

    term_similarity(toy, t);
    imcm_index_build(&index, &toy->dataset, &toy->vocabulary, &settings, VOTES);
    struct term_table table = imcm_index_table(&index);
    for (uint32_t word = 0; word < TOY_WORDS; word++) {
        float expected[CATEGORIES] = {0};
        float votes[TABLE_SUMS];
        float cosines[TOY_WORDS];

        dense_dot_rows(&index.vectors, word, word + 1, &index.vectors, cosines);
        for (size_t other = 0; other < TOY_WORDS; other++)
            assert_float_equal(cosines[other], t[word][other], 1e-3);
        literal_votes(toy, t[word], expected);
        term_table_row(&table, word, votes);
        assert_memory_equal(votes, expected, sizeof(expected));
    }
    term_table_release(&table);
    imcm_index_release(&index);
    toy_free(toy);
}

static void test_index_is_the_papers(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 5; seed++)
        check_against_the_paper(seed);
}

static void test_rank_and_votes_may_exceed_the_data(void **state)
{
    const struct imcm_settings settings = {.rank = 2 * TOY_WORDS,
                                           .topic_count = 1,
                                           .rounds = 1,
                                           .word_limit = SIZE_MAX,
                                           .document_limit = TOY_MESSAGES};
    struct toy *toy = toy_new(1, CATEGORIES);
    struct imcm_index index;
    float votes[TABLE_SUMS];

    (void)state;
    imcm_index_build(&index, &toy->dataset, &toy->vocabulary, &settings, 2 * TOY_MESSAGES);
    struct term_table table = imcm_index_table(&index);
    term_table_row(&table, 0, votes);
    for (size_t category = 0; category < CATEGORIES; category++)
        assert_int_equal((int)votes[category], TOY_MESSAGES / CATEGORIES);
    term_table_release(&table);
    imcm_index_release(&index);
    toy_free(toy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_index_is_the_papers),
        cmocka_unit_test(test_rank_and_votes_may_exceed_the_data),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
