#include "model/text/reading.h"

#include <glib.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

void reading_start(struct reading *reading, const struct text_settings *settings)
{
    buffer_reset(&reading->text);
    reading->settings = settings;
    reading->body_start = 0;
    reading->notes = 0;
    reading->parts = 0;
    reading->work_left = (size_t)MAX(settings->limit, TEXT_LIMIT_DEFAULT) * INPUT_LIMIT_RATIO;
}

size_t reading_count_letters(struct reading *reading, size_t start, size_t end)
{
    size_t letters = 0;
    size_t at = start;

    while (at < end && letters < ENOUGH_LETTERS) {
        UChar32 c;

        U8_NEXT_UNSAFE(reading->text.data, at, c);
        letters += c < 0x80 ? g_ascii_isalnum(c) : u_isalnum(c) != 0;
    }
    reading_spend(reading, (at - start) * COST_CONVERTED_BYTE);
    return letters;
}

void reading_meet_ciphertext(struct reading *reading, size_t offset)
{
    if (reading_count_letters(reading, reading->body_start, offset) < ENOUGH_LETTERS)
        reading->notes |= NOTE_ENCRYPTED;
}

void reading_enforce_limit(struct reading *reading)
{
    struct buffer *text = &reading->text;

    reading_check_memory(reading, text);
    if (text->length <= reading->settings->limit)
        return;
    text->length = reading->settings->limit;
    while (text->length > 0 && U8_IS_TRAIL(text->data[text->length]))
        text->length--;
    reading->notes |= NOTE_TEXT_LIMIT;
}
