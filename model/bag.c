#include "model/bag.h"

#include <math.h>
#include <pthread.h>

/* By count: the plain count, and its damped form. */
static float count_values[2][ENTRY_AMOUNT_MAX + 1];

static void fill_count_values(void)
{
    for (int amount = 0; amount <= ENTRY_AMOUNT_MAX; amount++) {
        count_values[0][amount] = (float)amount / COUNT_UNIT;
        count_values[1][amount] = (float)log1p((double)amount / COUNT_UNIT);
    }
}

/* Counts one kind, and appends the number of each term that is new. Returns the new end. */
static uint32_t count_kind(const struct vocabulary *vocabulary, struct term_cursor *cursor,
                           uint16_t *counts, uint32_t *numbers_r, uint32_t end, uint32_t *total_r)
{
    struct term terms[TERM_BATCH];
    uint32_t numbers[TERM_BATCH];
    uint32_t total = 0;
    size_t size;

    while ((size = terms_next(cursor, terms)) > 0) {
        size_t known = 0;

        vocabulary_find(vocabulary, terms, size, numbers);
        for (size_t i = 0; i < size; i++) {
            uint32_t count = vocabulary->shape.zone_counts[terms[i].zone];
            uint32_t number = numbers[i];

            total += count;
            numbers[known] = entry_make(number, count);
            known += number != vocabulary_size(vocabulary);
        }
        for (size_t i = 0; i < known; i++) {
            uint32_t number = entry_column(numbers[i]);
            uint32_t before = counts[number];
            uint32_t after = before + entry_amount(numbers[i]);

            counts[number] = (uint16_t)(after < ENTRY_AMOUNT_MAX ? after : ENTRY_AMOUNT_MAX);
            numbers_r[end] = number;
            end += before == 0;
        }
    }
    *total_r = total;
    return end;
}

bool bag_count(struct bag_counter *counter, const struct vocabulary *vocabulary,
               const struct words *words, struct bag *bag_r)
{
    size_t size = vocabulary_size(vocabulary);
    /* Both are as long as the vocabulary, but pages that are never touched cost nothing. */
    uint16_t *counts = scratch_reserve(&counter->counts, size, sizeof(*counts));
    uint32_t *entries = scratch_reserve(&counter->entries, size + 1, sizeof(*entries));
    uint32_t totals[TERM_KINDS] = {0};
    uint32_t end = 0;

    if (counts == NULL || entries == NULL)
        return false;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        struct term_cursor cursor = {.words = words, .kind = kind};

        if (vocabulary->shape.kind_lengths[kind] > 0)
            end = count_kind(vocabulary, &cursor, counts, entries, end, &totals[kind]);
        bag_r->kind_ends[kind] = end;
    }
    for (uint32_t i = 0; i < end; i++) {
        uint32_t number = entries[i];

        entries[i] = entry_make(number, counts[number]);
        counts[number] = 0;
    }
    bag_r->entries = entries;
    bag_r->word_total = totals[TERM_WORD];
    return true;
}

void bag_counter_release(struct bag_counter *counter)
{
    scratch_release(&counter->counts);
    scratch_release(&counter->entries);
}

float bag_weigh(const struct bag *bag, const struct vocabulary *vocabulary, size_t kinds,
                float *values_r)
{
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    const struct vocabulary_shape *shape = &vocabulary->shape;
    const float *by_count = count_values[shape->damped != 0];
    float scales[TERM_KINDS] = {0};
    uint32_t begin = 0;

    pthread_once(&filled, fill_count_values);
    for (size_t kind = 0; kind < kinds; kind++) {
        uint32_t end = bag->kind_ends[kind];
        float square = shape->kind_floors[kind];

        for (uint32_t i = begin; i < end; i++) {
            uint32_t entry = bag->entries[i];
            float value = by_count[entry_amount(entry)] * vocabulary->weights[entry_column(entry)];

            values_r[i] = value;
            square += value * value;
        }
        float scale = square > 0 ? shape->kind_lengths[kind] / sqrtf(square) : 0;
        for (uint32_t i = begin; i < end; i++)
            values_r[i] *= scale;
        scales[kind] = scale;
        begin = end;
    }
    return scales[TERM_WORD];
}
