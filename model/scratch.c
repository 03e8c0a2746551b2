#include "model/scratch.h"

#include <stdlib.h>

void *scratch_reserve(struct scratch *scratch, size_t count, size_t item_size)
{
    size_t size = count * item_size;

    if (scratch->data == NULL || size > scratch->size) {
        size += size / 4 + 1;
        free(scratch->data);
        scratch->data = calloc(size, 1);
        scratch->size = size;
    }
    return scratch->data;
}

void scratch_release(struct scratch *scratch)
{
    free(scratch->data);
    *scratch = (struct scratch){0};
}
