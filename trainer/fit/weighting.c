#include "trainer/fit/weighting.h"

#include <math.h>

/* Over categories, with r the share of a category's messages that hold the term. */
struct spread {
    float sum;     /* Σ r */
    float log_sum; /* Σ r log r */
};

static void add_category(struct term_statistics *statistics, struct spread *spreads,
                         const struct dataset *dataset, const uint32_t *positions, size_t size,
                         uint32_t *work)
{
    uint32_t *counts = work;
    uint32_t *met = work + statistics->count;
    size_t met_count = 0;

    for (size_t i = 0; i < size; i++) {
        const struct bag *bag = dataset_bag(dataset, positions[i]);

        for (uint32_t at = 0, end = bag_size(bag); at < end; at++) {
            uint32_t term = entry_column(bag->entries[at]);

            met[met_count] = term;
            met_count += counts[term]++ == 0;
        }
    }
    for (size_t i = 0; i < met_count; i++) {
        uint32_t term = met[i];
        float share = (float)counts[term] / (float)size;

        statistics->messages[term] += counts[term];
        spreads[term].sum += share;
        spreads[term].log_sum += share * logf(share);
        counts[term] = 0;
    }
}

static float purity_of(struct spread spread, size_t category_count)
{
    /* A word that is everywhere must stay known, however little it weighs. */
    const float least = 0.01F;
    float entropy = logf(spread.sum) - spread.log_sum / spread.sum;

    return fmaxf(1 - entropy / logf((float)category_count), least);
}

static float log_idf(size_t message_count, uint32_t holders)
{
    return logf(1 + logf((float)(message_count + 1) / (float)(holders + 1)));
}

void term_statistics_gather(struct term_statistics *statistics_r, const struct dataset *dataset,
                            const struct vocabulary_builder *terms)
{
    size_t count = vocabulary_size(&terms->vocabulary);
    size_t categories = dataset->corpus->class_count;
    size_t starts[CLASS_LIMIT + 1];
    g_autofree uint32_t *positions = dataset_by_category(dataset, starts);
    g_autofree struct spread *spreads = g_new0(struct spread, count);
    g_autofree uint32_t *work = g_new0(uint32_t, 2 * count + 1);

    *statistics_r = (struct term_statistics){
        .count = count,
        .messages = g_new0(uint32_t, count),
        .log_idf = g_new0(float, count),
        .log_purity = g_new0(float, count),
        .highest_log_idf = log_idf(dataset_size(dataset), 1),
    };
    for (size_t i = 0; i < categories; i++)
        add_category(statistics_r, spreads, dataset, positions + starts[i],
                     starts[i + 1] - starts[i], work);
    for (size_t kind = 0, term = 0; kind < TERM_KINDS; kind++) {
        for (; term < terms->vocabulary.shape.kind_ends[kind]; term++) {
            uint32_t messages = statistics_r->messages[term];

            /* Held-out mail helped to choose the vocabulary, which must not flatter the trials. */
            if (messages < terms->least_messages[kind]) {
                statistics_r->messages[term] = 0;
                continue;
            }
            statistics_r->log_idf[term] = log_idf(dataset_size(dataset), messages);
            statistics_r->log_purity[term] = logf(purity_of(spreads[term], categories));
        }
    }
}

void term_statistics_release(struct term_statistics *statistics)
{
    g_free(statistics->messages);
    g_free(statistics->log_idf);
    g_free(statistics->log_purity);
}

void weighting_apply(struct vocabulary *vocabulary, const struct term_statistics *statistics,
                     const struct weighting_settings *settings)
{
    float *weights = g_new0(float, statistics->count);
    float heaviest = expf(settings->idf_power * statistics->highest_log_idf);

    for (size_t i = 0; i < statistics->count; i++) {
        if (statistics->messages[i] > 0)
            weights[i] = expf(settings->idf_power * statistics->log_idf[i] +
                              settings->purity_power * statistics->log_purity[i]);
    }
    vocabulary->weights = weights;
    vocabulary->shape.kind_lengths[TERM_MARK] = settings->mark_length;
    for (size_t kind = 0; kind < TERM_KINDS; kind++)
        vocabulary->shape.kind_floors[kind] =
            kind == TERM_MARK || kind >= TERM_SENDER ? 0 : settings->floor * heaviest * heaviest;
}

static void raise_prominence(struct word_profile *profiles, size_t word_count,
                             const struct bag *bag, float *values)
{
    const float *damped = bag_damped_counts();
    size_t size = bag->kind_ends[TERM_WORD];
    float square = 0;

    for (size_t i = 0; i < size; i++) {
        uint32_t word = entry_column(bag->entries[i]);

        values[i] = word < word_count
                        ? damped[entry_amount(bag->entries[i])] * (float)profiles[word].rarity
                        : 0;
        square += values[i] * values[i];
    }
    float scale = UINT8_MAX / sqrtf(MAX(square, 1));
    for (size_t i = 0; i < size; i++) {
        if (values[i] > 0) {
            uint8_t *prominence = &profiles[entry_column(bag->entries[i])].prominence;

            *prominence = MAX(*prominence, (uint8_t)(values[i] * scale + 0.5F));
        }
    }
}

struct word_profile *profiles_make(const struct dataset *dataset, size_t word_count,
                                   const struct term_statistics *statistics)
{
    struct word_profile *profiles = g_new0(struct word_profile, word_count);
    g_autofree float *values = g_new(float, dataset->bags->largest + 1);

    for (size_t word = 0; word < word_count; word++) {
        float rarity = expf(statistics->log_idf[word] - statistics->highest_log_idf);

        if (statistics->messages[word] > 0)
            profiles[word].rarity = (uint8_t)CLAMP(rarity * UINT8_MAX, 1, UINT8_MAX);
    }
    for (size_t i = 0; i < dataset_size(dataset); i++)
        raise_prominence(profiles, word_count, dataset_bag(dataset, i), values);
    return profiles;
}
