#include "model/text/reading.h"

#include <glib.h>
#include <unicode/utf8.h>

void reading_start(struct reading *reading, const struct text_settings *settings)
{
    buffer_reset(&reading->text);
    reading->settings = settings;
    reading->notes = 0;
    reading->parts = 0;
    reading->work_left = (size_t)MAX(settings->limit, TEXT_LIMIT_DEFAULT) * INPUT_LIMIT_RATIO;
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
