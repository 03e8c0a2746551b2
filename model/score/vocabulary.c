#include "model/score/vocabulary.h"

#include <string.h>

#include "model/format/rows.h"

typedef uint32_t half_bucket __attribute__((vector_size(BUCKET_SLOTS / 2 * sizeof(uint32_t))));

/* At most one slot matches, so masking and merging them all finds it without a branch. */
static uint32_t bucket_find(const struct bucket *bucket, uint32_t check)
{
    half_bucket checks[2];
    half_bucket numbers[2];
    uint64_t halves[2];

    memcpy(checks, bucket->checks, sizeof(checks));
    memcpy(numbers, bucket->numbers, sizeof(numbers));
    half_bucket found = (numbers[0] & (half_bucket)(checks[0] == check)) |
                        (numbers[1] & (half_bucket)(checks[1] == check));
    memcpy(halves, &found, sizeof(halves));
    uint64_t merged = halves[0] | halves[1];
    return (uint32_t)(merged | merged >> 32);
}

void vocabulary_find(const struct vocabulary *vocabulary, const struct term *terms, size_t count,
                     uint32_t *numbers_r)
{
    const struct bucket *buckets = vocabulary->buckets;
    uint32_t unknown = vocabulary_size(vocabulary);

    for (size_t i = 0; i < count; i++) {
        size_t home = vocabulary_home(vocabulary, terms[i].key);

        __builtin_prefetch(&buckets[home]);
        numbers_r[i] = (uint32_t)home;
    }
    for (size_t i = 0; i < count; i++) {
        const struct bucket *bucket = &buckets[numbers_r[i]];
        uint32_t found = bucket_find(bucket, (uint32_t)terms[i].key);

        /* Not found, and full: one test, as either alone is unpredictable. */
        while ((found | (bucket->numbers[BUCKET_SLOTS - 1] == 0)) == 0)
            found = bucket_find(++bucket, (uint32_t)terms[i].key);
        numbers_r[i] = found - 1 < unknown ? found - 1 : unknown;
    }
}

static bool shape_is_valid(const struct vocabulary_shape *shape)
{
    for (size_t kind = 1; kind < TERM_KINDS; kind++) {
        if (shape->kind_ends[kind] < shape->kind_ends[kind - 1])
            return false;
    }
    for (size_t i = 0; i < (size_t)2 * ZONE_COUNT; i++) {
        uint32_t count = shape->zone_counts[i / ZONE_COUNT][i % ZONE_COUNT];

        if (count == 0 || count > ENTRY_AMOUNT_MAX)
            return false;
    }
    return shape->kind_ends[TERM_KINDS - 1] <= VOCABULARY_LIMIT;
}

/* Format 1 has fewer kinds, so its three arrays by kind are shorter, and has no `paired_words`. */
static bool read_shape(struct vocabulary_shape *shape_r, struct section section)
{
    const size_t tail = sizeof(*shape_r) - offsetof(struct vocabulary_shape, opening_words);
    const size_t kinds = TERM_MARK + 1;
    const size_t array = kinds * sizeof(uint32_t);
    const char *stored = section.data;

    if (section.size == sizeof(*shape_r)) {
        memcpy(shape_r, stored, sizeof(*shape_r));
        return true;
    }
    if (section.size != 3 * array + tail)
        return false;
    *shape_r = (struct vocabulary_shape){0};
    memcpy(shape_r->kind_ends, stored, array);
    memcpy(shape_r->kind_lengths, stored + array, array);
    memcpy(shape_r->kind_floors, stored + 2 * array, array);
    memcpy((char *)shape_r + sizeof(*shape_r) - tail, stored + 3 * array, tail);
    for (size_t kind = kinds; kind < TERM_KINDS; kind++)
        shape_r->kind_ends[kind] = shape_r->kind_ends[kinds - 1];
    return true;
}

bool vocabulary_attach(struct vocabulary *vocabulary, const struct section *sections)
{
    if (!read_shape(&vocabulary->shape, sections[0]))
        return false;
    vocabulary->buckets = sections[1].data;
    vocabulary->bucket_count = sections[1].size / sizeof(struct bucket);
    vocabulary->weights = sections[2].data;
    vocabulary->profiles = sections[3].data;
    return shape_is_valid(&vocabulary->shape) && vocabulary->bucket_count > 0 &&
           vocabulary->buckets[vocabulary->bucket_count - 1].numbers[BUCKET_SLOTS - 1] == 0 &&
           sections[2].size == vocabulary_size(vocabulary) * sizeof(float) &&
           sections[3].size == vocabulary_word_count(vocabulary) * sizeof(struct word_profile);
}

void vocabulary_describe(const struct vocabulary *vocabulary, struct section *sections_r)
{
    sections_r[0] = SECTION(&vocabulary->shape, 1);
    sections_r[1] = SECTION(vocabulary->buckets, vocabulary->bucket_count);
    sections_r[2] = SECTION(vocabulary->weights, vocabulary_size(vocabulary));
    sections_r[3] = SECTION(vocabulary->profiles, vocabulary_word_count(vocabulary));
}
