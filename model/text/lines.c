#include "model/text/lines.h"

void lines_start(struct lines *lines, struct reading *reading, const struct content *content)
{
    *lines = (struct lines){.reading = reading,
                            .done = reading->text.length,
                            .searched = reading->text.length,
                            .flowed = content->flowed && content->kind == CONTENT_PLAIN,
                            .delete_space = content->delete_space};
}

/* Returns what is left of the line, and moves `*out` back over a soft break before it. */
static const char *unflow(struct lines *lines, const char *line, const char *end, char **out)
{
    const char *text = line;

    while (text < end && *text == '>')
        text++;
    size_t depth = (size_t)(text - line);
    if (text < end && *text == ' ')
        text++;

    bool signature = end - text == 3 && memcmp(text, "-- ", 3) == 0;
    bool joins = lines->flows_on && depth == lines->quote_depth && !signature;
    if (joins)
        *out -= lines->delete_space ? strlen(" \n") : strlen("\n");
    lines->flows_on = text < end && end[-1] == ' ' && !signature;
    lines->quote_depth = depth;
    return joins || depth == 0 ? text : line;
}

/* Writes what is kept of a line at `out`, which is never past it. Returns the new end. */
static char *keep_line(struct lines *lines, const char *line, const char *end, char *out)
{
    struct reading *reading = lines->reading;

    if (!armor_is_plain(&lines->armor, line, end)) {
        reading_spend(reading, (size_t)(end - line) * COST_BYTE);
        line = armor_filter(&lines->armor, line, end);
        if (lines->armor.state == ARMOR_DATA && lines->armor.ciphertext) {
            reading_meet_ciphertext(reading, (size_t)(out - reading->text.data));
            lines->armor.ciphertext = false; /* once is enough */
        }
        if (line == NULL)
            return out;
    }
    if (lines->flowed)
        line = unflow(lines, line, end, &out);
    if (out != line)
        memmove(out, line, (size_t)(end - line));
    out += end - line;
    *out = '\n';
    return out + 1;
}

static void tidy_whole_lines(struct lines *lines)
{
    struct buffer *text = &lines->reading->text;
    char *stop = text->data + text->length;
    char *newline = memchr(text->data + lines->searched, '\n', text->length - lines->searched);
    char *line = text->data + lines->done;
    char *out = line;
    bool returns = newline != NULL && memchr(line, '\r', (size_t)(stop - line)) != NULL;
    size_t count = 0;

    for (; newline != NULL; newline = memchr(line, '\n', (size_t)(stop - line)), count++) {
        char *end = newline;

        if (returns) {
            while (end > line && end[-1] == '\r')
                end--;
            header_blank_returns(line, end);
        }
        out = keep_line(lines, line, end, out);
        line = newline + 1;
    }
    reading_spend(lines->reading, count * COST_LINE);
    lines->done = (size_t)(out - text->data);
    buffer_remove(text, lines->done, (size_t)(line - text->data));
    lines->searched = text->length;
}

void lines_tidy(struct lines *lines, bool last)
{
    struct reading *reading = lines->reading;
    struct buffer *text = &reading->text;

    if (text->length > lines->searched)
        tidy_whole_lines(lines);
    if (text->length > reading->settings->limit)
        reading->notes |= NOTE_TEXT_LIMIT;
    if (text->length > lines->done && (last || reading_is_full(reading))) {
        buffer_add_byte(text, '\n');
        tidy_whole_lines(lines);
    }
    reading_enforce_limit(reading);
}
