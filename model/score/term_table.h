/* A row of weights per term, one weight per category. Classifying is summing a message's rows. */
#ifndef MODEL_SCORE_TERM_TABLE_H
#define MODEL_SCORE_TERM_TABLE_H

#include "model/format/rows.h"
#include "model/score/verdict.h"

enum {
    TABLE_LANES = 8,        /* sums are written in whole groups of this many */
    TABLE_DENSE_LIMIT = 64, /* categories */
    TABLE_SUMS = (CLASS_LIMIT + TABLE_LANES - 1) / TABLE_LANES * TABLE_LANES,
    TABLE_SECTIONS = 2 + ROWS_SECTIONS,
};

/*
 * A weight is a small integer times its row's scale. A dense row is a float scale and an int8 per
 * category. A sparse row's entries each hold a category above an int16. The arrays are borrowed.
 */
struct term_table {
    size_t row_count;
    size_t category_count;
    const uint8_t *dense; /* NULL if sparse; followed by TABLE_LANES bytes of padding */
    struct rows sparse;
    const float *sparse_scales;
};

static inline size_t term_table_stride(size_t category_count)
{
    return sizeof(float) + (category_count + 3) / 4 * 4;
}

static inline uint32_t term_table_sparse_entry(uint32_t category, int16_t weight)
{
    return category << 16 | (uint16_t)weight;
}

static inline uint32_t term_table_sparse_category(uint32_t entry)
{
    return entry >> 16;
}

/*
 * Sums values[i] times the row of entries[i]'s column, leaving out terms past the last row.
 * `sums_r` has room for whole groups of TABLE_LANES; lanes past the last category mean nothing.
 */
void term_table_sum(const struct term_table *table, const uint32_t *entries, const float *values,
                    size_t count, float *sums_r);
/* The same to the last bit, on any CPU. */
void term_table_sum_plain(const struct term_table *table, const uint32_t *entries,
                          const float *values, size_t count, float *sums_r);
/* Starts fetching the rows of these entries, to be summed a little later. */
void term_table_prefetch(const struct term_table *table, const uint32_t *entries, size_t count);
/* Where a row's scale is. It is aligned in every layout. */
const float *term_table_scale(const struct term_table *table, uint32_t term);
/* The dot product of a row's integers, without its scale, and a number for each category. */
float term_table_dot(const struct term_table *table, uint32_t term, const float *by_category);
/* One term's weights, into room as for term_table_sum(). */
void term_table_row(const struct term_table *table, uint32_t term, float *weights_r);

bool term_table_attach(struct term_table *table, const struct section *sections,
                       size_t category_count);
void term_table_describe(const struct term_table *table, struct section *sections_r);

#endif
