#include "trainer/fit/bayes.h"

#include <math.h>

#include "trainer/fit/algebra.h"
#include "trainer/fit/term_table_builder.h"

struct counts {
    size_t category_count;
    float *by_word; /* then by category */
};

static void smoothed_row(const void *context, size_t word, float *weights_r)
{
    const struct counts *counts = context;
    const float *row = counts->by_word + word * counts->category_count;

    for (size_t i = 0; i < counts->category_count; i++)
        weights_r[i] = row[i] > 0 ? logf(1 + row[i]) : 0;
}

void bayes_fit(struct model_data *data, const struct dataset *dataset)
{
    const struct vocabulary *vocabulary = &data->vocabulary;
    size_t categories = dataset->corpus->class_count;
    size_t words = vocabulary_word_count(vocabulary);
    struct counts counts = {categories, large_new(words * categories, sizeof(float))};
    struct bayes_category *results = g_new(struct bayes_category, categories);
    double messages[CLASS_LIMIT] = {0};
    double totals[CLASS_LIMIT] = {0};
    double all_messages = 0;
    double known_words = 0;

    for (size_t i = 0; i < dataset_size(dataset); i++) {
        const struct example *example = dataset_example(dataset, i);
        const struct bag *bag = dataset_bag(dataset, i);

        for (uint32_t at = 0; at < bag->kind_ends[TERM_WORD]; at++) {
            size_t word = entry_column(bag->entries[at]);
            float count = example->weight * (float)entry_amount(bag->entries[at]) / COUNT_UNIT;

            if (vocabulary->weights[word] > 0) {
                counts.by_word[word * categories + example->category] += count;
                totals[example->category] += count;
            }
        }
        messages[example->category] += example->weight;
        all_messages += example->weight;
    }
    for (size_t word = 0; word < words; word++)
        known_words += vocabulary->weights[word] > 0;
    for (size_t i = 0; i < categories; i++)
        results[i] = (struct bayes_category){(float)log(messages[i] / all_messages),
                                             (float)log(fmax(totals[i] + known_words, 1))};
    data->bayes = term_table_build(words, categories, ROUND_FINE, smoothed_row, &counts);
    data->bayes_categories = results;
    large_free(counts.by_word);
}
