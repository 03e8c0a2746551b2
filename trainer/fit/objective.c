#include "trainer/fit/objective.h"

#include <math.h>

struct table_input table_input_new(const struct dataset *dataset)
{
    size_t room = dataset->bags->largest + 1;

    return (struct table_input){.values = g_new(float, room), .room = g_new(uint32_t, room)};
}

void table_input_read(struct table_input *input, const struct bag *bag,
                      const struct vocabulary *vocabulary, const struct sr_table_settings *settings)
{
    bag_weigh_words(bag, vocabulary, input->values);
    if (settings->context_word_rows > 0) {
        input->entries = input->room;
        input->count = bag_context_rows(bag, vocabulary, settings->context_word_rows, input->values,
                                        input->room, input->values);
    } else {
        bag_weigh_rest(bag, vocabulary, input->values);
        input->entries = bag->entries;
        input->count = bag_text_size(bag);
    }
}

void table_input_release(struct table_input *input)
{
    g_free(input->values);
    g_free(input->room);
}

size_t table_row_count(const struct vocabulary *vocabulary,
                       const struct sr_table_settings *settings)
{
    size_t text_size = vocabulary_text_size(vocabulary);

    return settings->context_word_rows > 0
               ? settings->context_word_rows + vocabulary_size(vocabulary) - text_size
               : text_size;
}

static void favour_recent(const struct dataset *dataset, const struct sr_table_settings *settings,
                          float *weights)
{
    g_autofree float *ages = dataset_ages(dataset);
    float span = MAX(300, (float)dataset_size(dataset) / 10);

    for (size_t i = 0; i < dataset_size(dataset); i++) {
        if (ages[i] >= 0)
            weights[i] *= 1 + settings->recency * expf(-ages[i] / span);
    }
}

/* Classes are balanced within each script, and the total weight stays as it was. */
static float *find_lambdas(const struct dataset *dataset, const struct group_sizes *sizes,
                           const struct sr_table_settings *settings)
{
    size_t count = dataset_size(dataset);
    float *weights = g_new(float, count);
    double plain_total = 0;
    double total = 0;

    for (size_t i = 0; i < count; i++) {
        plain_total += dataset_example(dataset, i)->weight;
        weights[i] = dataset_example(dataset, i)->weight /
                     powf(dataset_group_size(dataset, sizes, i), settings->balance);
    }
    if (settings->recency > 0)
        favour_recent(dataset, settings, weights);
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    for (size_t i = 0; i < count; i++)
        weights[i] = settings->lambda * (float)(total / plain_total) / weights[i];
    return weights;
}

/*
 * Dropout keeps the table from resting on a few frequent terms, such as a list's footer. On average
 * it adds to each term's penalty in proportion to the term's summed squares (Wager, Wang and Liang,
 * "Dropout Training as Adaptive Regularization"), which in the dual just slows that term's row.
 */
static float *find_step_sizes(const struct dataset *dataset, const struct vocabulary *vocabulary,
                              const struct sr_table_settings *settings)
{
    struct table_input input = table_input_new(dataset);
    float *sums = g_new0(float, vocabulary_size(vocabulary));

    for (size_t i = 0; i < dataset_size(dataset) && settings->dropout > 0; i++) {
        table_input_read(&input, dataset_bag(dataset, i), vocabulary, settings);
        for (size_t at = 0; at < input.count; at++)
            sums[entry_column(input.entries[at])] += input.values[at] * input.values[at];
    }
    for (size_t term = 0; term < vocabulary_size(vocabulary); term++)
        sums[term] = settings->lambda / (settings->lambda + settings->dropout * sums[term]);
    table_input_release(&input);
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

/*
 * If most mail in some script is in one category, that script's everyday words would all speak for
 * it. An intercept takes up that pull while the table is learnt, and is then thrown away. The most
 * evenly shared script has none, and so carries the categories' own odds.
 */
static void grant_intercepts(struct objective *objective, const struct group_sizes *sizes,
                             size_t category_count)
{
    double spreads[SCRIPTS];
    size_t evenest = 0;

    for (size_t script = 0; script < SCRIPTS; script++) {
        spreads[script] = script_spread(sizes, category_count, script);
        objective->has_intercept[script] = spreads[script] > 0;
        if (spreads[script] > spreads[evenest])
            evenest = script;
    }
    objective->has_intercept[evenest] = false;
}

/*
 * The targets are the one-hot labels, centred. A category with few examples would reach only a
 * fraction of its target on new mail, and always lose to a large one, so it aims higher.
 */
static void set_targets(struct objective *objective, const struct group_sizes *sizes, size_t count,
                        float small_size)
{
    const float highest_gain = 4;
    float *targets = objective->own_targets;
    float least = INFINITY;

    objective->other_target = -1 / (float)count;
    for (size_t i = 0; i < count; i++) {
        float size = 1;

        for (size_t script = 0; script < SCRIPTS; script++)
            size += sizes->of[i][script];
        targets[i] = sqrtf(1 + small_size / size);
        least = MIN(least, targets[i]);
    }
    for (size_t i = 0; i < count; i++)
        targets[i] = MIN(targets[i] / least, highest_gain) * (1 + objective->other_target);
}

void objective_set(struct objective *objective_r, const struct dataset *dataset,
                   const struct vocabulary *vocabulary, const struct sr_table_settings *settings)
{
    size_t category_count = dataset->corpus->class_count;
    struct group_sizes sizes;

    dataset_group_sizes(dataset, &sizes);
    objective_r->lambdas = find_lambdas(dataset, &sizes, settings);
    objective_r->step_sizes = find_step_sizes(dataset, vocabulary, settings);
    set_targets(objective_r, &sizes, category_count, settings->small_size);
    grant_intercepts(objective_r, &sizes, category_count);
}

void objective_release(struct objective *objective)
{
    g_free(objective->lambdas);
    g_free(objective->step_sizes);
}
