/* The list that the segmenter's stages add words to. */
#ifndef MODEL_WORDS_WORD_LIST_H
#define MODEL_WORDS_WORD_LIST_H

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "model/words/words.h"

enum {
    SHORT_WORD_MAX = WORD_TEXT_PADDING,
    MARGIN_BEFORE = 4, /* zero bytes around the folded text, so that no stage tests for its ends */
    MARGIN_AFTER = 72,
};

/* There is room for a word per byte of text, so adding never fails. */
struct word_list {
    const char *text;
    struct word *next;
    enum word_zone zone;
    bool skims; /* unspaced text is added in pieces of any length, without a search for its words */
    size_t syllabic_end; /* of the last syllabic word; 0, which is in the margin, before any */
};

/*
 * word_hash() of a short word that has padding after it: XXH3 of the word filled to 16 bytes with
 * zeros. At a fixed length XXH3 has no branch, and word lengths are too random to predict.
 */
static inline uint64_t short_word_hash(const char *bytes, size_t length)
{
    static const uint64_t keep[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    uint64_t halves[2];

    for (size_t i = 0; i < 2; i++) {
        uint64_t half, mask;
        memcpy(&half, bytes + 8 * i, 8);
        memcpy(&mask, (const char *)keep + SHORT_WORD_MAX - length + 8 * i, 8);
        halves[i] = half & mask;
    }
    return XXH3_64bits(halves, sizeof(halves));
}

/* Adds text[begin, end), unless it is too long for a word. */
static inline void word_list_add(struct word_list *list, size_t begin, size_t end,
                                 enum word_kind kind)
{
    const char *bytes = list->text + begin;
    size_t length = end - begin;

    if (length > WORD_LENGTH_MAX)
        return;
    *list->next++ = (struct word){
        .hash =
            length > SHORT_WORD_MAX ? XXH3_64bits(bytes, length) : short_word_hash(bytes, length),
        .offset = (uint32_t)begin,
        .length = (uint8_t)length,
        .kind = (uint8_t)kind,
        .zone = (uint8_t)list->zone,
        .joined = kind == WORD_SYLLABIC && begin == list->syllabic_end,
    };
    if (kind == WORD_SYLLABIC)
        list->syllabic_end = end;
}

/* Adds the one character text[begin, end), unless it repeats the character before it. */
static inline void word_list_add_mark(struct word_list *list, size_t begin, size_t end)
{
    const char *bytes = list->text + begin;
    size_t length = end - begin;

    if (memcmp(bytes - length, bytes, length) != 0)
        word_list_add(list, begin, end, WORD_MARK);
}

#endif
