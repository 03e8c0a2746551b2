/* Reusable working memory that grows to the largest size asked of it. */
#ifndef MODEL_BASE_SCRATCH_H
#define MODEL_BASE_SCRATCH_H

#include <stddef.h>

/* Starts zeroed. */
struct scratch {
    void *data;
    size_t size;
};

/*
 * Room for `count` items, or NULL when out of memory. The contents may move but are kept, and
 * new memory is zero: a user that clears what it wrote always gets zeros.
 */
void *scratch_reserve(struct scratch *scratch, size_t count, size_t item_size);
void scratch_release(struct scratch *scratch);

#endif
