/* ICU's word breaker, for runs of folded UTF-8. */
#ifndef MODEL_TEXT_SEGMENT_BREAKER_H
#define MODEL_TEXT_SEGMENT_BREAKER_H

#include <stdbool.h>
#include <stddef.h>
#include <unicode/ubrk.h>

/* All zeros to begin with: ICU is opened on first need. */
struct breaker {
    UBreakIterator *iterator;
    UChar *units;
    size_t capacity;
    int32_t unit; /* the last break */
};

/* False when out of memory. */
bool breaker_start(struct breaker *breaker, const char *bytes, size_t length);

/* The length in bytes of the next piece, or 0 at the end. */
size_t breaker_next(struct breaker *breaker);
void breaker_close(struct breaker *breaker);

#endif
