/* Sparse rows. An entry packs a column number above a small unsigned amount. */
#ifndef MODEL_FORMAT_ROWS_H
#define MODEL_FORMAT_ROWS_H

#include "model/format/container.h"

enum {
    ENTRY_AMOUNT_BITS = 10,
    ENTRY_AMOUNT_MAX = (1 << ENTRY_AMOUNT_BITS) - 1,
    ROWS_SECTIONS = 2,
};

/* Row i is entries[starts[i]] up to entries[starts[i + 1]]. The arrays are borrowed. */
struct rows {
    size_t count;
    const uint32_t *starts;
    const uint32_t *entries;
};

static inline uint32_t entry_make(uint32_t column, uint32_t amount)
{
    return column << ENTRY_AMOUNT_BITS | amount;
}

static inline uint32_t entry_column(uint32_t entry)
{
    return entry >> ENTRY_AMOUNT_BITS;
}

static inline uint32_t entry_amount(uint32_t entry)
{
    return entry & ENTRY_AMOUNT_MAX;
}

/* False unless the sections are well-formed rows whose entries are all below `entry_limit`. */
bool rows_attach(struct rows *rows, const struct section *sections, uint32_t entry_limit);
void rows_describe(const struct rows *rows, struct section *sections_r);

#endif
