/* Memory that grows on demand: bytes to append to, and working arrays. Both start zeroed. */
#ifndef MODEL_BASE_BUFFER_H
#define MODEL_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct buffer {
    char *data; /* NULL until something is added */
    size_t length;
    size_t capacity;
    bool failed; /* memory ran out, and some bytes were not added */
};

bool buffer_grow(struct buffer *buffer, size_t more);

/* Makes room for `more` bytes past the length. */
static inline bool buffer_reserve(struct buffer *buffer, size_t more)
{
    return buffer->capacity - buffer->length > more || buffer_grow(buffer, more);
}

static inline void buffer_add(struct buffer *buffer, const char *bytes, size_t length)
{
    if (length > 0 && buffer_reserve(buffer, length)) {
        memcpy(buffer->data + buffer->length, bytes, length);
        buffer->length += length;
    }
}

static inline void buffer_add_byte(struct buffer *buffer, char byte)
{
    buffer_add(buffer, &byte, 1);
}

/* Removes the bytes from `start` up to `end`. */
void buffer_remove(struct buffer *buffer, size_t start, size_t end);

/* Empties it, keeping only as much memory as ordinary mail needs. */
void buffer_reset(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

/* Reusable working memory, as large as the most that was asked of it. */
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
