#include "model/base/buffer.h"

#include <stdlib.h>
#include <string.h>

enum {
    CAPACITY_MIN = 256,
    CAPACITY_KEPT = 16 * 1024,
};

bool buffer_grow(struct buffer *buffer, size_t more)
{
    size_t needed = buffer->length + more;
    /* A thousand connections may each hold a full one, so a large buffer has little to spare. */
    size_t capacity = needed + (needed < CAPACITY_KEPT ? needed / 4 : needed / 16) + CAPACITY_MIN;
    char *data = realloc(buffer->data, capacity);

    if (data == NULL) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_remove(struct buffer *buffer, size_t start, size_t end)
{
    if (start == end)
        return;
    memmove(buffer->data + start, buffer->data + end, buffer->length - end);
    buffer->length -= end - start;
}

void buffer_reset(struct buffer *buffer)
{
    if (buffer->capacity > CAPACITY_KEPT)
        buffer_free(buffer);
    buffer->length = 0;
    buffer->failed = false;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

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
