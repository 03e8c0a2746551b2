/*
 * Words in ASCII text. ICU's rule for these varies between versions, so ours is fixed:
 *
 * - Letters, digits and '_' join, and '@' counts as a letter.
 * - '.' and '\'' join two letters or two digits; ',' and ';' join two digits.
 * - Other punctuation is a mark, and so is all of a word that has no real letter or digit.
 */
#ifndef MODEL_WORDS_ASCII_H
#define MODEL_WORDS_ASCII_H

#include "model/words/word_list.h"

static inline bool ascii_is_alnum(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9');
}

/* Adds the words and marks of list->text[begin, end), which is lower-case ASCII. */
void ascii_cut(struct word_list *list, size_t begin, size_t end);

/* What ascii_cut() falls back to without AVX2. All give the same words. */
void ascii_cut_plain(struct word_list *list, size_t begin, size_t end);
#ifdef __x86_64__
void ascii_cut_sse2(struct word_list *list, size_t begin, size_t end);
#endif

#endif
