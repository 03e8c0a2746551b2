#include "model/text/text_part.h"

#include <glib.h>

/* Returns the end of the first `word`, in any letter case, or else `end`. */
static const char *skip_past(const char *at, const char *end, const char *word)
{
    size_t length = strlen(word);

    for (; (size_t)(end - at) >= length; at++) {
        if ((*at | 0x20) == *word && g_ascii_strncasecmp(at, word, length) == 0)
            return at + length;
    }
    return end;
}

static bool take_label(const char *at, const char *end, char *label_r)
{
    size_t length = 0;

    while (at < end && (g_ascii_isspace(*at) || *at == '=' || *at == '"' || *at == '\''))
        at++;
    while (at < end && length < CHARSET_LABEL_SIZE - 1 &&
           (g_ascii_isalnum(*at) || *at == '-' || *at == '_'))
        label_r[length++] = g_ascii_tolower(*at++);
    label_r[length] = '\0';
    /* A tag that could be read as ASCII is not in UTF-16, whatever it says. */
    return length > 0 && !g_str_has_prefix(label_r, "utf-16") && strcmp(label_r, "unicode") != 0;
}

/* Looks in the first bytes of an HTML document, not yet converted. */
static bool find_meta_charset(const char *bytes, size_t length, char label_r[CHARSET_LABEL_SIZE])
{
    const char *end = bytes + length;

    for (const char *at = bytes; (at = skip_past(at, end, "<meta")) < end;) {
        const char *tag_end = skip_past(at, end, ">");

        if (take_label(skip_past(at, tag_end, "charset"), tag_end, label_r))
            return true;
        at = tag_end;
    }
    return false;
}

static void open_charset(struct text_part *part, const char *label)
{
    struct reading *reading = part->reading;

    if (*reading->charset == '\0' && charset_is_declared(label))
        g_strlcpy(reading->charset, label, sizeof(reading->charset));
    charset_open(&part->charset, label, reading);
}

void text_part_start(struct text_part *part, struct reading *reading, const struct content *content)
{
    text_part_reset(part);
    part->reading = reading;
    part->is_html = content->kind == CONTENT_HTML;
    part->may_declare_charset = part->is_html && !charset_is_declared(content->charset);
    part->is_calendar = content->kind == CONTENT_CALENDAR;
    part->calendar = (struct calendar){0};
    /* RFC 5545 gives calendars a default of their own. */
    if (part->is_calendar && !charset_is_declared(content->charset))
        charset_open(&part->charset, "utf-8", reading);
    else
        open_charset(part, content->charset);
    if (part->is_html)
        html_start(&part->html, reading);
    lines_start(&part->lines, reading, content);
}

static void feed_html(struct text_part *part, const char *bytes, size_t length, bool last)
{
    char label[CHARSET_LABEL_SIZE];

    if (part->may_declare_charset) {
        reading_spend(part->reading, length * COST_BYTE);
        if (find_meta_charset(bytes, length, label))
            open_charset(part, label);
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

/* Folding may cut a character, so it is undone before the charset. */
static void feed_calendar(struct text_part *part, const char *bytes, size_t length, bool last)
{
    reading_spend(part->reading, length * COST_HEADER_BYTE);
    part->source.length = 0;
    calendar_feed(&part->calendar, bytes, length, &part->source);
    reading_check_memory(part->reading, &part->source);
    charset_convert(&part->charset, part->source.length > 0 ? part->source.data : "",
                    part->source.length, last, &part->reading->text);
}

void text_part_feed(struct text_part *part, const char *bytes, size_t length, bool last)
{
    if (part->is_html)
        feed_html(part, bytes, length, last);
    else if (part->is_calendar)
        feed_calendar(part, bytes, length, last);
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
