#include "model/score/term_table.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    BATCH = 256,
    GROUPS_AT_ONCE = 3,
};

/* Dense rows that are ready to add. Finding them all first lets their cache misses overlap. */
struct batch {
    const int8_t *weights[BATCH];
    float factors[BATCH];
    size_t count;
};

typedef void batch_adder(const struct batch *batch, size_t category_count, float *sums);

static void add_batch_plain(const struct batch *batch, size_t category_count, float *sums)
{
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t category = 0; category < category_count; category++)
            sums[category] += batch->factors[i] * (float)batch->weights[i][category];
    }
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2")))

AVX2 static inline void add_groups(const struct batch *batch, size_t first, size_t groups,
                                   float *sums)
{
    __m256 totals[GROUPS_AT_ONCE];

    memcpy(totals, sums + first, groups * sizeof(*totals));
    for (size_t i = 0; i < batch->count; i++) {
        for (size_t group = 0; group < groups; group++) {
            __m128i bytes = _mm_loadu_si64(batch->weights[i] + first + group * TABLE_LANES);
            __m256 weights = _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(bytes));

            totals[group] = _mm256_add_ps(
                totals[group], _mm256_mul_ps(_mm256_set1_ps(batch->factors[i]), weights));
        }
    }
    memcpy(sums + first, totals, groups * sizeof(*totals));
}

/* Several groups of lanes go together, since each addition has to wait for the one before it. */
AVX2 static void add_batch_avx2(const struct batch *batch, size_t category_count, float *sums)
{
    size_t first = 0;

    for (; first + (size_t)(GROUPS_AT_ONCE - 1) * TABLE_LANES < category_count;
         first += (size_t)GROUPS_AT_ONCE * TABLE_LANES)
        add_groups(batch, first, GROUPS_AT_ONCE, sums);
    for (; first < category_count; first += TABLE_LANES)
        add_groups(batch, first, 1, sums);
}
#endif

static void sum_dense(const struct term_table *table, const uint32_t *entries, const float *values,
                      size_t count, batch_adder *add_batch, float *sums)
{
    size_t stride = term_table_stride(table->category_count);
    struct batch batch;

    for (size_t i = 0; i < count;) {
        size_t taken = 0;

        for (; i < count && taken < BATCH; i++) {
            size_t term = entry_column(entries[i]);
            bool has_row = term < table->row_count;
            const uint8_t *row = table->dense + (has_row ? term : 0) * stride;
            float scale;

            memcpy(&scale, row, sizeof(scale));
            batch.weights[taken] = (const int8_t *)row + sizeof(scale);
            batch.factors[taken] = values[i] * scale;
            taken += has_row;
        }
        batch.count = taken;
        add_batch(&batch, table->category_count, sums);
    }
}

static void sum_sparse(const struct term_table *table, const uint32_t *entries, const float *values,
                       size_t count, float *sums)
{
    const struct rows *rows = &table->sparse;

    for (size_t i = 0; i < count; i++) {
        size_t term = entry_column(entries[i]);

        if (term >= table->row_count)
            continue;
        float factor = values[i] * table->sparse_scales[term];
        for (uint32_t at = rows->starts[term]; at < rows->starts[term + 1]; at++)
            sums[term_table_sparse_category(rows->entries[at])] +=
                factor * (float)(int16_t)rows->entries[at];
    }
}

static void sum_rows(const struct term_table *table, const uint32_t *entries, const float *values,
                     size_t count, batch_adder *add_batch, float *sums)
{
    size_t groups = (table->category_count + TABLE_LANES - 1) / TABLE_LANES;

    memset(sums, 0, groups * TABLE_LANES * sizeof(*sums));
    if (table->dense != NULL)
        sum_dense(table, entries, values, count, add_batch, sums);
    else
        sum_sparse(table, entries, values, count, sums);
}

void term_table_sum(const struct term_table *table, const uint32_t *entries, const float *values,
                    size_t count, float *sums_r)
{
    batch_adder *add_batch = add_batch_plain;

#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        add_batch = add_batch_avx2;
#endif
    sum_rows(table, entries, values, count, add_batch, sums_r);
}

void term_table_sum_plain(const struct term_table *table, const uint32_t *entries,
                          const float *values, size_t count, float *sums_r)
{
    sum_rows(table, entries, values, count, add_batch_plain, sums_r);
}

void term_table_prefetch(const struct term_table *table, const uint32_t *entries, size_t count)
{
    size_t stride = term_table_stride(table->category_count);

    for (size_t i = 0; i < count && table->row_count > 0; i++) {
        size_t term = entry_column(entries[i]) < table->row_count ? entry_column(entries[i]) : 0;

        if (table->dense != NULL) {
            __builtin_prefetch(table->dense + term * stride, 0, 2);
            __builtin_prefetch(table->dense + (term + 1) * stride - 1, 0, 2);
        } else {
            __builtin_prefetch(&table->sparse.entries[table->sparse.starts[term]], 0, 2);
            __builtin_prefetch(&table->sparse_scales[term], 0, 2);
        }
    }
}

const float *term_table_scale(const struct term_table *table, uint32_t term)
{
    if (table->dense == NULL)
        return &table->sparse_scales[term];
    return (const float *)(table->dense + term * term_table_stride(table->category_count));
}

float term_table_dot(const struct term_table *table, uint32_t term, const float *by_category)
{
    const struct rows *rows = &table->sparse;
    float sum = 0;

    if (table->dense != NULL) {
        const int8_t *weights = (const int8_t *)(term_table_scale(table, term) + 1);

        for (size_t category = 0; category < table->category_count; category++)
            sum += by_category[category] * (float)weights[category];
        return sum;
    }
    for (uint32_t at = rows->starts[term]; at < rows->starts[term + 1]; at++)
        sum += by_category[term_table_sparse_category(rows->entries[at])] *
               (float)(int16_t)rows->entries[at];
    return sum;
}

void term_table_row(const struct term_table *table, uint32_t term, float *weights_r)
{
    uint32_t entry = entry_make(term, 0);
    float one = 1;

    term_table_sum(table, &entry, &one, 1, weights_r);
}

bool term_table_attach(struct term_table *table, const struct section *sections,
                       size_t category_count)
{
    size_t stride = term_table_stride(category_count);

    *table = (struct term_table){.category_count = category_count};
    if (sections[0].size > 0) {
        if (sections[0].size < stride + TABLE_LANES)
            return false;
        table->dense = sections[0].data;
        table->row_count = (sections[0].size - TABLE_LANES) / stride;
        return true;
    }
    table->sparse_scales = sections[1].data;
    table->row_count = sections[1].size / sizeof(float);
    return rows_attach(&table->sparse, sections + 2,
                       term_table_sparse_entry((uint32_t)category_count, 0)) &&
           table->sparse.count == table->row_count;
}

void term_table_describe(const struct term_table *table, struct section *sections_r)
{
    memset(sections_r, 0, TABLE_SECTIONS * sizeof(*sections_r));
    if (table->dense != NULL) {
        sections_r[0] =
            SECTION(table->dense,
                    table->row_count * term_table_stride(table->category_count) + TABLE_LANES);
        return;
    }
    sections_r[1] = SECTION(table->sparse_scales, table->row_count);
    rows_describe(&table->sparse, sections_r + 2);
}
