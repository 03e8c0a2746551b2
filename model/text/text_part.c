#include "model/text/text_part.h"

void text_part_start(struct text_part *part, struct reading *reading, const struct content *content)
{
    text_part_reset(part);
    part->reading = reading;
    part->is_html = content->kind == CONTENT_HTML;
    charset_open(&part->charset, content->charset, reading);
    if (part->is_html)
        html_start(&part->html, reading);
    lines_start(&part->lines, reading, content);
}

void text_part_feed(struct text_part *part, const char *bytes, size_t length, bool last)
{
    if (part->is_html) {
        part->source.length = 0;
        charset_convert(&part->charset, bytes, length, last, &part->source);
        reading_check_memory(part->reading, &part->source);
        if (part->source.length > 0)
            html_feed(&part->html, part->source.data, part->source.length);
        if (last)
            html_finish(&part->html);
    } else {
        charset_convert(&part->charset, bytes, length, last, &part->reading->text);
    }
    lines_tidy(&part->lines, last);
}

void text_part_reset(struct text_part *part)
{
    charset_close(&part->charset);
    buffer_reset(&part->source);
}

void text_part_free(struct text_part *part)
{
    charset_close(&part->charset);
    buffer_free(&part->source);
}
