#include "model/text/text_part.h"

#include "model/text/html_charset.h"

void text_part_start(struct text_part *part, struct reading *reading, const struct content *content)
{
    text_part_reset(part);
    part->reading = reading;
    part->is_html = content->kind == CONTENT_HTML;
    part->may_declare_charset = part->is_html && !charset_is_declared(content->charset);
    charset_open(&part->charset, content->charset, reading);
    if (part->is_html)
        html_start(&part->html, reading);
    lines_start(&part->lines, reading, content);
}

static void feed_html(struct text_part *part, const char *bytes, size_t length, bool last)
{
    char label[CHARSET_LABEL_SIZE];

    if (part->may_declare_charset) {
        reading_spend(part->reading, length * COST_BYTE);
        if (html_charset_find(bytes, length, label))
            charset_open(&part->charset, label, part->reading);
        part->may_declare_charset = false;
    }
    part->source.length = 0;
    charset_convert(&part->charset, bytes, length, last, &part->source);
    reading_check_memory(part->reading, &part->source);
    if (part->source.length > 0)
        html_feed(&part->html, part->source.data, part->source.length);
    if (last)
        html_finish(&part->html);
}

void text_part_feed(struct text_part *part, const char *bytes, size_t length, bool last)
{
    if (part->is_html)
        feed_html(part, bytes, length, last);
    else
        charset_convert(&part->charset, bytes, length, last, &part->reading->text);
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
