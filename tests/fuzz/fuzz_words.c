/* Any text must give well-formed words, in order, as model/words/words.h describes them. */
#include <glib.h>
#include <stdlib.h>

#include "model/words/words.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_word(const struct words *words, const struct word *word)
{
    g_autofree char *bytes = g_strndup(words->text + word->offset, word->length);
    const struct word *previous = word > words->list ? word - 1 : NULL;
    size_t previous_end = previous ? previous->offset + previous->length : 0;
    bool is_ascii = g_str_is_ascii(bytes);

    require(word->length > 0 && word->length <= WORD_LENGTH_MAX && word->zone < ZONE_COUNT);
    require(g_utf8_validate_len(bytes, word->length, NULL) && !strpbrk(bytes, " \t\r\n\033"));
    require(word->hash == word_hash(bytes, word->length));
    require(word->offset >= previous_end);
    if (word->kind == WORD_MARK)
        require(g_utf8_strlen(bytes, -1) == 1);
    else
        require(is_ascii == (word->kind == WORD_ASCII));
    require(word->joined == (word->kind == WORD_SYLLABIC && previous &&
                             previous->kind == WORD_SYLLABIC && word->offset == previous_end));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *valid = g_utf8_make_valid((const char *)data, (gssize)size);
    size_t length = strlen(valid);
    /* An exact copy, so that reading past the end is noticed. */
    g_autofree char *bytes = g_memdup2(valid, MAX(length, 1));
    struct text text = {.fields = {{bytes, strcspn(valid, "\n")}, {"", 0}, {bytes, length}}};
    struct segmenter *segmenter = segmenter_new();

    require(segmenter);
    const struct words *words = segmenter_open(segmenter, &text);
    require(words && (words->complete || words->count == words->opening.count));
    for (size_t i = 0; i < words->count + words->skimmed; i++)
        check_word(words, &words->list[i]);
    words = segmenter_finish(segmenter);
    require(words && words->complete &&
            words->count >= words->opening.count + words->opening.skimmed);
    for (size_t i = 0; i < words->count; i++)
        check_word(words, &words->list[i]);
    segmenter_free(&segmenter);
    return 0;
}
