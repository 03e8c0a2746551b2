#include "model/format/rows.h"

bool rows_attach(struct rows *rows, const struct section *sections, uint32_t entry_limit)
{
    size_t entry_count = sections[1].size / sizeof(uint32_t);
    uint32_t faults = 0;

    if (sections[0].size < sizeof(uint32_t))
        return false;
    *rows = (struct rows){
        .count = sections[0].size / sizeof(uint32_t) - 1,
        .starts = sections[0].data,
        .entries = sections[1].data,
    };
    /* No early exit, so that these loops run on vectors: every start-up waits for them. */
    for (size_t i = 0; i < rows->count; i++)
        faults |= rows->starts[i] > rows->starts[i + 1];
    for (size_t i = 0; i < entry_count; i++)
        faults |= rows->entries[i] >= entry_limit;
    return faults == 0 && rows->starts[rows->count] == entry_count;
}

void rows_describe(const struct rows *rows, struct section *sections_r)
{
    sections_r[0] = SECTION(rows->starts, rows->count + 1);
    sections_r[1] = SECTION(rows->entries, rows->starts[rows->count]);
}
