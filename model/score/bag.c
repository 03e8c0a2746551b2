#include "model/score/bag.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

typedef float four_floats __attribute__((vector_size(4 * sizeof(float))));

/* By count: the plain count, and its damped form. */
static float count_values[2][ENTRY_AMOUNT_MAX + 1];

static void fill_count_values(void)
{
    for (int amount = 0; amount <= ENTRY_AMOUNT_MAX; amount++) {
        count_values[0][amount] = (float)amount / COUNT_UNIT;
        count_values[1][amount] = (float)log1p((double)amount / COUNT_UNIT);
    }
}

static const float *values_by_amount(bool damped)
{
    static pthread_once_t filled = PTHREAD_ONCE_INIT;

    pthread_once(&filled, fill_count_values);
    return count_values[damped];
}

const float *bag_damped_counts(void)
{
    return values_by_amount(true);
}

/* Appends one kind's entries to the bag. */
static bool count_kind(struct bag_counter *counter, const struct vocabulary *vocabulary,
                       struct term_cursor cursor, struct bag *bag)
{
    const struct vocabulary_shape *shape = &vocabulary->shape;
    const uint32_t unknown = vocabulary_size(vocabulary);
    uint16_t *counts = counter->counts.data;
    uint32_t *entries = counter->entries.data;
    struct term terms[TERM_BATCH];
    uint32_t numbers[TERM_BATCH];
    uint32_t begin = bag_size(bag);
    uint32_t end = begin;
    uint32_t total = 0;
    uint32_t known_total = 0;
    size_t size;

    while ((size = terms_next(&cursor, terms)) > 0) {
        size_t known = 0;

        entries = scratch_reserve(&counter->entries, end + size, sizeof(*entries));
        if (entries == NULL) {
            scratch_release(&counter->counts);
            return false;
        }
        vocabulary_find(vocabulary, terms, size, numbers);
        for (size_t i = 0; i < size; i++) {
            uint32_t count =
                shape->zone_counts[terms[i].word < shape->opening_words][terms[i].zone];
            uint32_t number = numbers[i];

            __builtin_prefetch(&counts[number], 1);
            total += count;
            numbers[known] = entry_make(number, count);
            known += number != unknown;
        }
        for (size_t i = 0; i < known; i++) {
            uint32_t number = entry_column(numbers[i]);
            uint32_t before = counts[number];
            uint32_t after = before + entry_amount(numbers[i]);

            counts[number] = (uint16_t)(after < ENTRY_AMOUNT_MAX ? after : ENTRY_AMOUNT_MAX);
            known_total += entry_amount(numbers[i]);
            entries[end] = number;
            end += before == 0;
        }
    }
    for (uint32_t i = begin; i < end; i++) {
        uint32_t number = entries[i];

        entries[i] = entry_make(number, counts[number]);
        counts[number] = 0;
        if (vocabulary->weights != NULL) /* the trainer counts before it has any */
            __builtin_prefetch(&vocabulary->weights[number]);
    }
    bag->entries = entries;
    for (size_t kind = cursor.kind; kind < TERM_KINDS; kind++)
        bag->kind_ends[kind] = end;
    if (cursor.kind == TERM_WORD) {
        bag->word_total = total;
        bag->unknown_total = total - known_total;
    }
    return true;
}

bool bag_count_words(struct bag_counter *counter, const struct vocabulary *vocabulary,
                     const struct words *words, struct bag *bag_r)
{
    size_t counted = vocabulary_size(vocabulary) + 1;

    *bag_r = (struct bag){.is_opening = !words->complete, .skimmed = words->skimmed > 0};
    return scratch_reserve(&counter->counts, counted, sizeof(uint16_t)) != NULL &&
           scratch_reserve(&counter->entries, TERM_BATCH, sizeof(uint32_t)) != NULL &&
           count_kind(counter, vocabulary, (struct term_cursor){words, .kind = TERM_WORD}, bag_r);
}

/* From the cursor's kind up to `end`. */
static bool count_kinds(struct bag_counter *counter, const struct vocabulary *vocabulary,
                        struct term_cursor cursor, enum term_kind end, struct bag *bag)
{
    const uint32_t *kind_ends = vocabulary->shape.kind_ends;

    for (; cursor.kind < end; cursor.kind++) {
        if (vocabulary->shape.kind_lengths[cursor.kind] > 0 &&
            kind_ends[cursor.kind] > kind_ends[cursor.kind - 1] &&
            !count_kind(counter, vocabulary, cursor, bag))
            return false;
    }
    return true;
}

bool bag_count_rest(struct bag_counter *counter, const struct vocabulary *vocabulary,
                    const struct words *words, struct bag *bag)
{
    struct term_cursor cursor = {words, .kind = TERM_WORD + 1,
                                 .paired_words = vocabulary->shape.paired_words};

    return count_kinds(counter, vocabulary, cursor, TERM_TEXT_KINDS, bag);
}

bool bag_count_context(struct bag_counter *counter, const struct vocabulary *vocabulary,
                       const struct words *words, struct context_span context, struct bag *bag)
{
    return count_kinds(counter, vocabulary,
                       (struct term_cursor){words, context, .kind = TERM_TEXT_KINDS}, TERM_KINDS,
                       bag);
}

void bag_counter_release(struct bag_counter *counter)
{
    scratch_release(&counter->counts);
    scratch_release(&counter->entries);
}

/* In four interleaved sums, as one would make each addition wait for the last. */
static float sum_of_squares(const float *values, size_t count)
{
    four_floats sums = {0};
    four_floats four;
    size_t i = 0;

    for (; i + 4 <= count; i += 4) {
        memcpy(&four, values + i, sizeof(four));
        sums += four * four;
    }
    float sum = sums[0] + sums[1] + sums[2] + sums[3];
    for (; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}

static float weigh_kind(const struct bag *bag, const struct vocabulary *vocabulary,
                        enum term_kind kind, float *restrict values_r)
{
    const struct vocabulary_shape *shape = &vocabulary->shape;
    const float *by_count = values_by_amount(shape->damped != 0);
    const float *weights = vocabulary->weights;
    const uint32_t *entries = bag->entries;
    size_t begin = kind == TERM_WORD ? 0 : bag->kind_ends[kind - 1];
    size_t end = bag->kind_ends[kind];

    for (size_t i = begin; i < end; i++)
        values_r[i] = by_count[entry_amount(entries[i])] * weights[entry_column(entries[i])];
    float square = shape->kind_floors[kind] + sum_of_squares(values_r + begin, end - begin);
    float scale = square > 0 ? shape->kind_lengths[kind] / sqrtf(square) : 0;
    for (size_t i = begin; i < end; i++)
        values_r[i] *= scale;
    return scale;
}

float bag_weigh_words(const struct bag *bag, const struct vocabulary *vocabulary, float *values_r)
{
    return weigh_kind(bag, vocabulary, TERM_WORD, values_r);
}

void bag_weigh_rest(const struct bag *bag, const struct vocabulary *vocabulary, float *values_r)
{
    for (enum term_kind kind = TERM_WORD + 1; kind < TERM_TEXT_KINDS; kind++)
        weigh_kind(bag, vocabulary, kind, values_r);
}

size_t bag_context_rows(const struct bag *bag, const struct vocabulary *vocabulary,
                        uint32_t word_rows, const float *word_values, uint32_t *entries_r,
                        float *values_r)
{
    uint32_t first_term = vocabulary_text_size(vocabulary);
    size_t count = 0;

    for (size_t i = 0; i < bag->kind_ends[TERM_WORD]; i++) {
        entries_r[count] = bag->entries[i];
        values_r[count] = word_values[i];
        count += entry_column(bag->entries[i]) < word_rows;
    }
    for (enum term_kind kind = TERM_TEXT_KINDS; kind < TERM_KINDS; kind++)
        weigh_kind(bag, vocabulary, kind, values_r);
    for (size_t i = bag_text_size(bag); i < bag_size(bag); i++) {
        uint32_t term = entry_column(bag->entries[i]);

        entries_r[count] = entry_make(term - first_term + word_rows, 0);
        values_r[count] = values_r[i];
        count += term >= first_term;
    }
    return count;
}
