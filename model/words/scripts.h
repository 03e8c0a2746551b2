/*
 * Words in folded text of any script. The text is split into runs of one class of character, and
 * only the runs that need ICU go there, so a word never depends on its neighbours' script.
 */
#ifndef MODEL_WORDS_SCRIPTS_H
#define MODEL_WORDS_SCRIPTS_H

#include <unicode/ubrk.h>

#include "model/base/buffer.h"
#include "model/words/word_list.h"

/* ICU's word breaker: runs of text go in, and the pieces of each come out. Starts as all zeros. */
struct breaker {
    UBreakIterator *iterator; /* opened on first need */
    struct buffer memory;
    UChar *units;
    int32_t count;
    int32_t at, next_break;
};

struct breakers {
    struct breaker spaced;
    struct breaker unspaced;
};

/* Adds the words and marks of list->text[begin, end). False when out of memory. */
bool scripts_cut(struct word_list *list, struct breakers *breakers, size_t begin, size_t end);

/* The place after the next `count` unspaced characters, or else the first from `end` on. */
size_t scripts_pass_unspaced(const char *text, size_t at, size_t end, size_t count);

/* The first place from `at` on where a cut changes no word, or `end`. */
size_t scripts_find_gap(const char *text, size_t at, size_t end);

void breaker_close(struct breaker *breaker);

#endif
