/* Making sparse rows, and rounding rows of weights into a table. */
#ifndef TRAINER_FIT_TERM_TABLE_BUILDER_H
#define TRAINER_FIT_TERM_TABLE_BUILDER_H

#include "model/score/term_table.h"

#include "model/format/rows.h"
#include <glib.h>

/* Appends one row's entries to an array of uint32_t. It is called from several threads. */
typedef void row_maker(void *context, size_t row, GArray *entries);

/* The result owns its arrays: free them with rows_release(). */
struct rows rows_build(size_t count, row_maker *make, void *context);
void rows_release(struct rows *rows);

/* Writes one term's weight for each category. It is called from several threads. */
typedef void row_source(const void *context, size_t term, float *weights_r);

enum term_table_rounding {
    ROUND_COMPACT, /* 8 bits a weight; with many categories, only each row's largest */
    ROUND_WHOLE,   /* the weights are whole numbers up to 127, and stay exact */
    ROUND_FINE,    /* 16 bits a weight, and only zeros are left out */
};

/* The table owns its arrays: free it with term_table_release(). */
struct term_table term_table_build(size_t row_count, size_t category_count,
                                   enum term_table_rounding rounding, row_source *source,
                                   const void *context);
void term_table_release(struct term_table *table);

#endif
