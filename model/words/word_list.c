#include "model/words/word_list.h"

uint64_t word_hash(const char *bytes, size_t length)
{
    if (length > SHORT_WORD_MAX)
        return XXH3_64bits(bytes, length);

    char padded[SHORT_WORD_MAX] = {0};
    memcpy(padded, bytes, length);
    return short_word_hash(padded, length);
}

void word_list_add(struct word_list *list, size_t begin, size_t end, enum word_kind kind)
{
    const char *bytes = list->text + begin;
    size_t length = end - begin;

    if (length > WORD_LENGTH_MAX)
        return;
    *list->next++ = (struct word){
        .hash = length > SHORT_WORD_MAX ? word_hash(bytes, length) : short_word_hash(bytes, length),
        .offset = (uint32_t)begin,
        .length = (uint8_t)length,
        .kind = (uint8_t)kind,
        .zone = (uint8_t)list->zone,
        .joined = kind == WORD_SYLLABIC && begin == list->syllabic_end,
    };
    if (kind == WORD_SYLLABIC)
        list->syllabic_end = end;
}

void word_list_add_mark(struct word_list *list, size_t begin, size_t end)
{
    const char *bytes = list->text + begin;
    size_t length = end - begin;

    if (memcmp(bytes - length, bytes, length) != 0)
        word_list_add(list, begin, end, WORD_MARK);
}
