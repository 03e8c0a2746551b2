#include "trainer/fit/rows_builder.h"

#include <string.h>

#include "trainer/base/parallel.h"

enum {
    ROWS_PER_PIECE = 512
};

struct building {
    row_maker *make;
    void *context;
    uint32_t *sizes;
    GArray **pieces;
};

static void make_piece(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    struct building *building = context;
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    for (size_t row = begin; row < end; row++) {
        guint before = entries->len;

        building->make(building->context, row, entries);
        building->sizes[row] = entries->len - before;
    }
    building->pieces[begin / ROWS_PER_PIECE] = entries;
}

struct rows rows_build(size_t count, row_maker *make, void *context)
{
    size_t piece_count = (count + ROWS_PER_PIECE - 1) / ROWS_PER_PIECE;
    g_autofree GArray **pieces = g_new(GArray *, piece_count);
    uint32_t *starts = g_new0(uint32_t, count + 1);
    struct building building = {make, context, starts + 1, pieces};

    parallel_for(count, ROWS_PER_PIECE, make_piece, &building);
    for (size_t row = 0; row < count; row++)
        starts[row + 1] += starts[row];
    uint32_t *entries = g_new(uint32_t, starts[count] + 1);
    for (size_t i = 0; i < piece_count; i++) {
        if (pieces[i]->len > 0)
            memcpy(entries + starts[i * ROWS_PER_PIECE], pieces[i]->data,
                   pieces[i]->len * sizeof(uint32_t));
        g_array_unref(pieces[i]);
    }
    return (struct rows){count, starts, entries};
}

void rows_release(struct rows *rows)
{
    g_free((void *)rows->starts);
    g_free((void *)rows->entries);
    *rows = (struct rows){0};
}
