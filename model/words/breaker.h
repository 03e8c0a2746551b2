/*
 * ICU's word breaker. Put in any number of runs of text, then take out the pieces of each in turn.
 */
#ifndef MODEL_WORDS_BREAKER_H
#define MODEL_WORDS_BREAKER_H

#include <stdbool.h>
#include <stddef.h>
#include <unicode/ubrk.h>
#include <unicode/utf16.h>

enum {
    /*
     * Ends each run. ICU sets up its dictionary search anew after every space or mark, which is a
     * sixth of its time. This radical counts as Han but is in no word, so one search serves all.
     */
    BREAKER_RUN_END = 0x2E80
};

/* All zeros to begin with: ICU is opened on first need. */
struct breaker {
    UBreakIterator *iterator;
    UChar *units;
    size_t capacity;
    int32_t count;
    int32_t at, next_break;
};

/* Makes room for the runs in `length` bytes of UTF-8. False when out of memory. */
bool breaker_reset(struct breaker *breaker, size_t length);

static inline void breaker_put(struct breaker *breaker, UChar32 code)
{
    U16_APPEND_UNSAFE(breaker->units, breaker->count, code);
}

/* False when out of memory. */
bool breaker_start(struct breaker *breaker);

/* The length in UTF-8 of the next piece, or 0 at the end of a run. */
size_t breaker_next(struct breaker *breaker);
void breaker_close(struct breaker *breaker);

#endif
