#include "model/text/header_stream.h"

#include <glib.h>

enum {
    LINE_HEAD = HEADER_COLON_LIMIT + 3, /* enough to judge any line, even after a BOM */
};

void header_stream_start(struct header_stream *stream, struct reading *reading,
                         const struct header_handler *handler, void *context)
{
    buffer_reset(&stream->line);
    buffer_reset(&stream->field);
    *stream = (struct header_stream){.reading = reading,
                                     .handler = handler,
                                     .context = context,
                                     .line = stream->line,
                                     .field = stream->field};
}

static size_t value_length(const struct header_stream *stream)
{
    return stream->field.length - stream->name_length - 1;
}

static void end_field(struct header_stream *stream)
{
    struct buffer *buffer = &stream->field;

    reading_check_memory(stream->reading, buffer);
    if (buffer->length > 0 && !buffer->failed) {
        char *value = buffer->data + stream->name_length + 1;
        struct header_field field = {
            .start = buffer->data,
            .name_length = stream->name_length,
            .value = value,
            .value_length = header_unfold(value, value_length(stream), value),
        };
        stream->handler->take(stream->context, &field);
    }
    buffer->length = 0;
    stream->copying = false;
}

static void begin_field(struct header_stream *stream, const struct header_field *field)
{
    end_field(stream);
    if (reading_is_over(stream->reading) || !stream->handler->wants(stream->context, field))
        return;
    buffer_add(&stream->field, field->start, field->name_length);
    buffer_add_byte(&stream->field, '\0');
    stream->name_length = field->name_length;
    stream->after_nul = false;
    stream->copying = !stream->field.failed;
}

/* Only what the MTA would keep counts towards the limit: no leading blanks, and no line ends. */
static void copy_value(struct header_stream *stream, const char *at, const char *end)
{
    while (value_length(stream) == 0 && at < end && header_is_blank(*at))
        at++;

    size_t length = strnlen(at, (size_t)(end - at));
    size_t kept = MIN(length, HEADER_VALUE_LIMIT - value_length(stream));
    buffer_add(&stream->field, at, kept);
    stream->after_nul = at + length < end;
    while (kept < length && header_is_blank(at[kept]))
        kept++;
    if (kept < length) {
        stream->reading->notes |= NOTE_HEADER_LIMIT;
        stream->copying = false;
    }
}

/* Takes more of a line that has been judged. The bytes hold no LF but perhaps the last. */
static void continue_line(struct header_stream *stream, const char *at, const char *end)
{
    stream->mid_line = at == end || end[-1] != '\n';
    if (!stream->copying)
        return;
    if (!stream->after_nul)
        copy_value(stream, at, stream->mid_line ? end : end - 1);
    if (stream->mid_line)
        return;

    struct buffer *field = &stream->field;
    size_t length = field->length;
    while (field->data[length - 1] == '\r')
        length--;
    /* The CRs before a NUL are not the line's end. */
    if (stream->after_nul)
        header_blank_returns(field->data + length, field->data + field->length);
    else
        field->length = length;
    stream->after_nul = false;
}

static bool is_past_limit(const struct header_stream *stream)
{
    return stream->line_count > HEADER_LINE_LIMIT;
}

static bool count_line(struct header_stream *stream)
{
    stream->line_count++;
    if (!is_past_limit(stream))
        return true;
    stream->reading->notes |= NOTE_HEADER_LIMIT;
    end_field(stream);
    return false;
}

/* Takes a whole line, or at least LINE_HEAD of it. Returns where the body's share of it starts. */
static const char *begin_line(struct header_stream *stream, const char *line, const char *end)
{
    struct header_field field;
    bool first = stream->line_count == 0;

    if (first)
        line = header_skip_bom(line, end);

    enum header_line kind = header_line_kind(line, end, &field);
    if (kind == HEADER_LINE_BLANK) {
        header_stream_finish(stream);
        return end;
    }
    bool folded = kind == HEADER_LINE_FOLD && !first;
    if (kind != HEADER_LINE_FIELD && !folded && !(first && header_line_is_envelope(line, end))) {
        header_stream_finish(stream);
        return line;
    }
    if (count_line(stream) && kind == HEADER_LINE_FIELD) {
        begin_field(stream, &field);
        line = field.value;
    }
    continue_line(stream, line, end);
    return end;
}

/* Gathers the head of a line that is cut, and judges it once there is enough. */
static const char *gather_line(struct header_stream *stream, const char *at, const char *end)
{
    struct buffer *line = &stream->line;
    size_t length = MIN((size_t)(end - at), LINE_HEAD - line->length);

    buffer_add(line, at, length);
    reading_check_memory(stream->reading, line);
    if (!line->failed && (line->length == LINE_HEAD || at[length - 1] == '\n')) {
        const char *body = begin_line(stream, line->data, line->data + line->length);
        buffer_remove(line, 0, (size_t)(body - line->data));
    }
    return at + length;
}

/* Past the limit, lines are no longer judged one by one: only an empty line ends the block. */
static const char *skip_to_body(struct header_stream *stream, const char *at, const char *end)
{
    unsigned empty = !stream->mid_line;

    for (; at < end; at++) {
        unsigned newline = *at == '\n';

        if (empty & newline) {
            stream->ended = true;
            return at + 1;
        }
        empty = newline | (empty & (*at == '\r'));
    }
    stream->mid_line = !empty;
    return end;
}

const char *header_stream_feed(struct header_stream *stream, const char *bytes, const char *end)
{
    while (bytes < end && !stream->ended && !reading_is_over(stream->reading)) {
        if (is_past_limit(stream))
            return skip_to_body(stream, bytes, end);

        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));
        const char *stop = newline != NULL ? newline + 1 : end;
        if (stream->mid_line) {
            continue_line(stream, bytes, stop);
            bytes = stop;
        } else if (newline != NULL && stream->line.length == 0) {
            bytes = begin_line(stream, bytes, stop);
        } else {
            bytes = gather_line(stream, bytes, stop);
        }
    }
    return bytes;
}

void header_stream_feed_field(struct header_stream *stream, const char *name, const char *value)
{
    struct header_field field = {.start = name, .name_length = strcspn(name, " \t")};

    if (stream->ended || !count_line(stream))
        return;
    begin_field(stream, &field);
    for (const char *newline; (newline = strchr(value, '\n')) != NULL; value = newline + 1) {
        continue_line(stream, value, newline + 1);
        if (!count_line(stream))
            return;
    }
    continue_line(stream, value, value + strlen(value));
    end_field(stream);
}

void header_stream_finish(struct header_stream *stream)
{
    end_field(stream);
    stream->ended = true;
}

void header_stream_free(struct header_stream *stream)
{
    buffer_free(&stream->line);
    buffer_free(&stream->field);
}
