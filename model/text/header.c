#include "model/text/header.h"

static bool is_name_byte(char c)
{
    return c > ' ' && c < '\x7f' && c != ':';
}

static const char *next_line(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', (size_t)(end - line));

    return newline != NULL ? newline + 1 : end;
}

enum header_line header_line_kind(const char *line, const char *end, struct header_field *field_r)
{
    bool whole_window = end - line >= HEADER_COLON_LIMIT;
    const char *stop = whole_window ? line + HEADER_COLON_LIMIT : end;
    const char *at = line;

    while (at < stop && *at == '\r')
        at++;
    if (at == stop)
        return whole_window ? HEADER_LINE_FOLD : HEADER_LINE_UNDECIDED;
    if (*at == '\n')
        return HEADER_LINE_BLANK;
    if (header_is_blank(*line))
        return HEADER_LINE_FOLD;

    while (at < stop && is_name_byte(*at))
        at++;
    size_t name_length = (size_t)(at - line);
    while (at < stop && header_is_blank(*at))
        at++;
    if (at == stop)
        return whole_window ? HEADER_LINE_OTHER : HEADER_LINE_UNDECIDED;
    if (*at != ':' || name_length == 0)
        return HEADER_LINE_OTHER;
    *field_r = (struct header_field){.start = line, .name_length = name_length, .value = at + 1};
    return HEADER_LINE_FIELD;
}

bool header_line_is_envelope(const char *line, const char *end)
{
    static const char from[] = "From";
    struct header_field field;
    const char *at = line < end && *line == '>' ? line + 1 : line;

    if ((size_t)(end - at) <= strlen(from) || memcmp(at, from, strlen(from)) != 0)
        return false;
    at += strlen(from);
    /* Postfix makes a space of any CR that is not part of the line's end. */
    const char *after_returns = at;
    while (after_returns < end && *after_returns == '\r')
        after_returns++;
    bool spaced = *at == ' ' || (*at == '\r' && after_returns < end && *after_returns != '\n');
    return spaced && header_line_kind(line, end, &field) != HEADER_LINE_FIELD;
}

/* Returns the end of the line at `at` and of the lines that continue it. */
static const char *skip_folded_lines(const char *at, const char *end)
{
    struct header_field unused;

    do
        at = next_line(at, end);
    while (at < end && header_is_blank(*at) &&
           header_line_kind(at, end, &unused) == HEADER_LINE_FOLD);
    return at;
}

const char *header_skip_bom(const char *bytes, const char *end)
{
    static const char bom[] = "\xef\xbb\xbf";

    if ((size_t)(end - bytes) >= strlen(bom) && memcmp(bytes, bom, strlen(bom)) == 0)
        return bytes + strlen(bom);
    return bytes;
}

const char *header_block_start(const char *bytes, const char *end)
{
    bytes = header_skip_bom(bytes, end);
    return header_line_is_envelope(bytes, end) ? skip_folded_lines(bytes, end) : bytes;
}

bool header_field_next(const char **cursor, const char *end, struct header_field *field_r)
{
    if (header_line_kind(*cursor, end, field_r) != HEADER_LINE_FIELD)
        return false;

    const char *at = skip_folded_lines(field_r->value, end);
    field_r->length = (size_t)(at - field_r->start);
    field_r->value_length = (size_t)(at - field_r->value);
    *cursor = at;
    return true;
}

size_t header_unfold(const char *value, size_t length, char *line_r)
{
    const char *end = value + length;
    char *out = line_r;

    for (const char *next; value < end; value = next) {
        next = next_line(value, end);

        const char *stop = value + strnlen(value, (size_t)(next - value));
        bool has_line_end = stop == next;
        while (has_line_end && stop > value && (stop[-1] == '\n' || stop[-1] == '\r'))
            stop--;
        while (out == line_r && value < stop && header_is_blank(*value))
            value++;
        memmove(out, value, (size_t)(stop - value));
        out += stop - value;
    }
    while (out > line_r && header_is_blank(out[-1]))
        out--;
    *out = '\0';
    header_blank_returns(line_r, out);
    return (size_t)(out - line_r);
}

void header_blank_returns(char *bytes, const char *end)
{
    for (char *at = memchr(bytes, '\r', (size_t)(end - bytes)); at != NULL && at < end; at++)
        *at = (char)(*at == '\r' ? ' ' : *at);
}
