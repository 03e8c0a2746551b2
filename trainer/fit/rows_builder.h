/* Making sparse rows. The results own their arrays: free them with rows_release(). */
#ifndef TRAINER_FIT_ROWS_BUILDER_H
#define TRAINER_FIT_ROWS_BUILDER_H

#include <glib.h>

#include "model/format/rows.h"

/* Appends one row's entries to an array of uint32_t. It is called from several threads. */
typedef void row_maker(void *context, size_t row, GArray *entries);

struct rows rows_build(size_t count, row_maker *make, void *context);
void rows_release(struct rows *rows);

#endif
