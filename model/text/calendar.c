#include "model/text/calendar.h"

#include <glib.h>

static bool line_is(const struct calendar *calendar, const char *text)
{
    return calendar->length == strlen(text) && memcmp(calendar->start, text, calendar->length) == 0;
}

static void remember(struct calendar *calendar, char c)
{
    if (calendar->length < sizeof(calendar->start) && !g_ascii_isspace(c))
        calendar->start[calendar->length++] = g_ascii_tolower(c);
}

static void begin_value(struct calendar *calendar)
{
    bool is_text = line_is(calendar, "summary") || line_is(calendar, "description") ||
                   line_is(calendar, "location");

    calendar->place = is_text && !calendar->in_alarm ? CALENDAR_TEXT : CALENDAR_OTHER_VALUE;
    remember(calendar, ':');
}

static void end_line(struct calendar *calendar, struct buffer *out)
{
    bool in_alarm = line_is(calendar, "begin:valarm") ||
                    (calendar->in_alarm && !line_is(calendar, "end:valarm"));

    if (calendar->place == CALENDAR_TEXT || calendar->place == CALENDAR_ESCAPE)
        buffer_add(out, "\n\n", 2);
    *calendar = (struct calendar){.in_alarm = in_alarm};
}

/* Takes a byte of an unfolded line: NAME;PARAMETER="VALUE":VALUE */
static void read_byte(struct calendar *calendar, char c, struct buffer *out)
{
    switch (calendar->place) {
    case CALENDAR_NAME:
    case CALENDAR_PARAMETERS:
        if (c == ':')
            begin_value(calendar);
        else if (c == ';' || c == '"')
            calendar->place = c == ';' ? CALENDAR_PARAMETERS : CALENDAR_QUOTED_PARAMETER;
        else if (calendar->place == CALENDAR_NAME)
            remember(calendar, c);
        break;
    case CALENDAR_QUOTED_PARAMETER:
        if (c == '"')
            calendar->place = CALENDAR_PARAMETERS;
        break;
    case CALENDAR_TEXT:
        if (c == '\\')
            calendar->place = CALENDAR_ESCAPE;
        else
            buffer_add_byte(out, c);
        break;
    case CALENDAR_ESCAPE:
        /* Before anything else it is no escape, and may be half of a character in Shift JIS. */
        if (c != 'n' && c != 'N' && c != ',' && c != ';' && c != '\\')
            buffer_add_byte(out, '\\');
        buffer_add(out, c == 'n' || c == 'N' ? "\n" : &c, 1);
        calendar->place = CALENDAR_TEXT;
        break;
    case CALENDAR_OTHER_VALUE:
        remember(calendar, c);
        break;
    }
}

void calendar_feed(struct calendar *calendar, const char *bytes, size_t length, struct buffer *out)
{
    for (size_t i = 0; i < length; i++) {
        char c = bytes[i];
        bool folds = calendar->line_ended && (c == ' ' || c == '\t');

        if (calendar->line_ended && !folds)
            end_line(calendar, out);
        calendar->line_ended = c == '\n';
        if (c != '\n' && c != '\r' && !folds)
            read_byte(calendar, c, out);
    }
}
