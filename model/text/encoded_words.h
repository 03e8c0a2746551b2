/* Header values to UTF-8: RFC 2047's encoded words, and raw 8-bit text between them. */
#ifndef MODEL_TEXT_ENCODED_WORDS_H
#define MODEL_TEXT_ENCODED_WORDS_H

/*
 * Decodes an unfolded value into valid UTF-8, which may hold control characters other than NUL.
 * Bytes outside encoded words are read in `charset`. The caller frees the result with free().
 * Returns NULL when out of memory.
 */
char *encoded_words_decode(const char *value, const char *charset);

#endif
