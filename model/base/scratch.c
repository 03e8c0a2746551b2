#include "model/base/scratch.h"

#include <stdlib.h>
#include <string.h>

void *scratch_reserve(struct scratch *scratch, size_t count, size_t item_size)
{
    size_t size = count * item_size;

    if (scratch->data != NULL && size <= scratch->size)
        return scratch->data;
    size += size / 4 + 1;
    /* Unlike realloc() and memset(), this leaves pages that are never used untouched. */
    void *larger = calloc(size, 1);
    if (larger == NULL)
        return NULL;
    if (scratch->data != NULL)
        memcpy(larger, scratch->data, scratch->size);
    free(scratch->data);
    *scratch = (struct scratch){larger, size};
    return scratch->data;
}

void scratch_release(struct scratch *scratch)
{
    free(scratch->data);
    *scratch = (struct scratch){0};
}
