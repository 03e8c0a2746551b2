#include "tests/unit/fit/toy.h"

#include <lapacke.h>
#include <math.h>

double toy_dot(const double *left, const double *right, size_t count)
{
    double sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

static void write_message(struct toy *toy, size_t i, GRand *random)
{
    struct bag *bag = &toy->bag_list[i];
    uint32_t category = (uint32_t)(i % toy->corpus.category_count);
    uint32_t size = 0;

    for (uint32_t word = 0; word < TOY_WORDS; word++) {
        bool favoured = word % toy->corpus.category_count == category;

        if (g_rand_double(random) > (favoured ? 0.7 : 0.25))
            continue;
        uint32_t count = (uint32_t)g_rand_int_range(random, 1, favoured ? 7 : 4);
        toy->counts[i][word] = count;
        toy->entries[i][size++] = entry_make(word, count * COUNT_UNIT);
        bag->word_total += count * COUNT_UNIT;
    }
    double length = sqrt(toy_dot(toy->counts[i], toy->counts[i], TOY_WORDS));
    for (size_t word = 0; word < TOY_WORDS; word++)
        toy->unit[i][word] = toy->counts[i][word] / length;
    bag->entries = toy->entries[i];
    for (size_t kind = 0; kind < TERM_KINDS; kind++)
        bag->kind_ends[kind] = size;
    toy->examples[i] = (struct example){.category = category, .weight = 1};
}

struct toy *toy_new(uint32_t seed, size_t category_count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct toy *toy = g_new0(struct toy, 1);

    toy->corpus = (struct corpus){.category_count = category_count,
                                  .class_count = category_count,
                                  .examples = toy->examples,
                                  .example_count = TOY_MESSAGES};
    for (size_t i = 0; i < TOY_MESSAGES; i++)
        write_message(toy, i, random);
    toy->bags = (struct bags){.list = toy->bag_list, .scripts = toy->scripts, .largest = TOY_WORDS};
    toy->dataset =
        (struct dataset){&toy->corpus, &toy->bags, examples_where(&toy->corpus, true, true)};
    for (size_t word = 0; word < TOY_WORDS; word++)
        toy->weights[word] = 1;
    for (size_t kind = 0; kind < TERM_KINDS; kind++)
        toy->vocabulary.shape.kind_ends[kind] = TOY_WORDS;
    toy->vocabulary.shape.kind_lengths[TERM_WORD] = 1;
    toy->vocabulary.weights = toy->weights;
    return toy;
}

void toy_free(struct toy *toy)
{
    dataset_release(&toy->dataset);
    g_free(toy);
}

void toy_solve(const struct toy *toy, double lambda, double b[TOY_MESSAGES])
{
    double gram[TOY_MESSAGES][TOY_MESSAGES];

    for (size_t i = 0; i < TOY_MESSAGES; i++) {
        for (size_t j = 0; j < TOY_MESSAGES; j++)
            gram[i][j] = toy_dot(toy->unit[i], toy->unit[j], TOY_WORDS) + (i == j ? lambda : 0);
    }
    assert_int_equal(
        LAPACKE_dposv(LAPACK_ROW_MAJOR, 'U', TOY_MESSAGES, 1, gram[0], TOY_MESSAGES, b, 1), 0);
}
