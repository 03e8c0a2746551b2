#include "trainer/fit/term_table_builder.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "model/base/ranking.h"
#include "trainer/base/parallel.h"

enum {
    ROWS_PER_PIECE = 512
};

struct row_pieces {
    row_maker *make;
    void *context;
    uint32_t *sizes;
    GArray **pieces;
};

static void make_piece(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    struct row_pieces *building = context;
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
    struct row_pieces building = {make, context, starts + 1, pieces};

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

enum {
    ROWS_PER_JOB = 4096,
    /* Sparse rows cost accuracy, so a table this small is dense however many categories it has. */
    DENSE_BYTES = 8 * 1000 * 1000,
    /* A compact sparse row keeps this many weights, none under 1/SMALLEST_KEPT of its largest. */
    KEPT_PER_ROW = 32,
    SMALLEST_KEPT = 16,
};

struct building {
    size_t category_count;
    enum term_table_rounding rounding;
    row_source *source;
    const void *context;
    uint8_t *dense;
    float *scales;
};

static float scale_of(const struct building *building, const float *weights, float top_step)
{
    float largest = 0;

    if (building->rounding == ROUND_WHOLE)
        return 1;
    for (size_t i = 0; i < building->category_count; i++)
        largest = MAX(largest, fabsf(weights[i]));
    return largest > 1e-20F ? largest / top_step : 1;
}

static int steps_of(float weight, float scale)
{
    return (int)(weight / scale + copysignf(0.5F, weight));
}

static void round_dense_rows(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    const struct building *building = context;
    size_t count = building->category_count;
    float weights[CLASS_LIMIT];

    for (size_t term = begin; term < end; term++) {
        uint8_t *row = building->dense + term * term_table_stride(count);

        building->source(building->context, term, weights);
        float scale = scale_of(building, weights, INT8_MAX);
        memcpy(row, &scale, sizeof(scale));
        for (size_t i = 0; i < count; i++)
            row[sizeof(scale) + i] = (uint8_t)steps_of(weights[i], scale);
    }
}

static void round_sparse_row(void *context, size_t term, GArray *entries)
{
    const struct building *building = context;
    bool compact = building->rounding == ROUND_COMPACT;
    float weights[CLASS_LIMIT];
    uint64_t kept[CLASS_LIMIT];
    size_t count = 0;

    building->source(building->context, term, weights);
    float scale = scale_of(building, weights, INT16_MAX);
    float negligible = compact ? scale * INT16_MAX / SMALLEST_KEPT : 0;
    for (uint32_t i = 0; i < building->category_count; i++) {
        if (fabsf(weights[i]) > negligible)
            kept[count++] = rank_make(fabsf(weights[i]), i);
    }
    if (compact)
        count = ranks_select(kept, count, KEPT_PER_ROW);
    for (size_t i = 0; i < count; i++) {
        uint32_t category = rank_item(kept[i]);
        uint32_t entry =
            term_table_sparse_entry(category, (int16_t)steps_of(weights[category], scale));

        g_array_append_val(entries, entry);
    }
    building->scales[term] = scale;
}

struct term_table term_table_build(size_t row_count, size_t category_count,
                                   enum term_table_rounding rounding, row_source *source,
                                   const void *context)
{
    struct building building = {category_count, rounding, source, context, NULL, NULL};
    struct term_table table = {.row_count = row_count, .category_count = category_count};
    bool fits = category_count <= TABLE_DENSE_LIMIT ||
                row_count * term_table_stride(category_count) <= DENSE_BYTES;

    if (fits && rounding != ROUND_FINE && row_count > 0) {
        table.dense = building.dense =
            g_malloc0(row_count * term_table_stride(category_count) + TABLE_LANES);
        parallel_for(row_count, ROWS_PER_JOB, round_dense_rows, &building);
    } else {
        table.sparse_scales = building.scales = g_new(float, row_count);
        table.sparse = rows_build(row_count, round_sparse_row, &building);
    }
    return table;
}

void term_table_release(struct term_table *table)
{
    g_free((void *)table->dense);
    g_free((void *)table->sparse_scales);
    rows_release(&table->sparse);
    *table = (struct term_table){0};
}
