/* Header values to UTF-8: RFC 2047's encoded words, and raw 8-bit text between them. */
#ifndef MODEL_TEXT_ENCODED_WORDS_H
#define MODEL_TEXT_ENCODED_WORDS_H

#include "model/text/reading.h"

/*
 * Decodes an unfolded value into one line of valid UTF-8; control characters become spaces. Bytes
 * outside encoded words are read in `charset`. The caller frees the result with free(). Returns
 * NULL when out of memory.
 */
char *encoded_words_decode(const char *value, const char *charset);

/* The same, added to the text of a message. */
void encoded_words_read(struct reading *reading, const char *value);

#endif
