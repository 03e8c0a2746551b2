#include "model/text/mime.h"

#include <glib.h>
#include <stdlib.h>

#include "model/text/subject.h"

/* The walk recurses for messages within messages, no deeper than MIME_DEPTH_LIMIT. */
/* NOLINTBEGIN(misc-no-recursion) */

/* Where no text is wanted, the walk goes on for the names of attachments. */
static bool wants_text(const struct mime *mime)
{
    return !reading_is_full(mime->reading) && multiparts_want_text(&mime->multiparts);
}

static bool is_subject(const struct mime *mime, const struct header_field *field)
{
    return mime->wants_subject && header_field_is(field, "subject");
}

static bool wants_header(void *context, const struct header_field *field)
{
    return content_wants(field) || is_subject(context, field);
}

static void take_header(void *context, const struct header_field *field)
{
    struct mime *mime = context;

    reading_spend(mime->reading, field->value_length * COST_HEADER_BYTE);
    if (reading_is_over(mime->reading))
        return;
    if (is_subject(mime, field)) {
        mime->wants_subject = false;
        subject_read(mime->reading, field->value);
        buffer_add(&mime->reading->text, "\n\n", 2);
        reading_enforce_limit(mime->reading);
    }
    content_take(&mime->content, mime->reading, field);
}

static void begin_headers(struct mime *mime, enum content_kind kind, unsigned depth,
                          bool is_message)
{
    static const struct header_handler handler = {wants_header, take_header};

    mime->state = MIME_HEADERS;
    mime->depth = depth;
    mime->is_message = is_message;
    mime->wants_subject = is_message && wants_text(mime);
    content_start(&mime->content, kind);
    header_stream_start(&mime->headers, mime->reading, &handler, mime);
}

static void begin_decoding(struct mime *mime, enum mime_state state)
{
    mime->state = state;
    mime->transfer = (struct transfer){.encoding = mime->content.encoding};
    mime->block.length = 0;
    mime->block.returns = 0;
    if (state == MIME_TEXT)
        text_part_start(&mime->text, mime->reading, &mime->content);
}

static void begin_inner(struct mime *mime)
{
    bool is_signed = mime->content.kind == CONTENT_SIGNED;

    if (mime->content.encoding == TRANSFER_NONE) {
        /* Binary signed data would not survive the changes that are made to line ends. */
        if (!is_signed)
            begin_headers(mime, CONTENT_PLAIN, mime->depth + 1, true);
        return;
    }
    if (!wants_text(mime))
        return;
    mime->inner = calloc(1, sizeof(*mime->inner));
    if (mime->inner == NULL) {
        mime->reading->notes |= NOTE_NO_MEMORY;
        return;
    }
    mime->inner->reading = mime->reading;
    mime->inner->fallback = mime->fallback;
    mime->inner->line_start = true;
    begin_headers(mime->inner, CONTENT_PLAIN, mime->depth + 1, true);
    mime->inner->wants_subject = !is_signed;
    mime->signed_data = (struct signed_data){0};
    begin_decoding(mime, MIME_ENCODED_MESSAGE);
}

static void begin_body(struct mime *mime)
{
    enum content_kind kind = mime->content.kind;
    bool is_body = !mime->content.attachment || mime->is_message;

    mime->state = MIME_SKIPPING;
    if (kind == CONTENT_FILE || kind == CONTENT_OTHER ||
        (!wants_text(mime) && kind != CONTENT_MESSAGE && !content_is_multipart(&mime->content)))
        return;
    if (kind == CONTENT_ENCRYPTED) {
        reading_meet_ciphertext(mime->reading, mime->reading->text.length);
    } else if (kind == CONTENT_TNEF || kind == CONTENT_RTF) {
        if (kind == CONTENT_TNEF || is_body || mime->content.names_rtf_body)
            mime->reading->notes |= NOTE_TNEF_OR_RTF; /* until words are found elsewhere */
    } else if (kind == CONTENT_PLAIN || kind == CONTENT_HTML || kind == CONTENT_CALENDAR) {
        if ((is_body && kind != CONTENT_CALENDAR) ||
            attachment_fallback_begin(mime->fallback, mime->reading))
            begin_decoding(mime, MIME_TEXT);
    } else if (mime->depth == MIME_DEPTH_LIMIT) {
        mime->reading->notes |= NOTE_DEPTH_LIMIT;
    } else if (kind == CONTENT_MESSAGE || kind == CONTENT_SIGNED) {
        begin_inner(mime);
    } else {
        multiparts_open(&mime->multiparts, mime->reading, &mime->content, mime->depth);
        if (wants_text(mime))
            begin_decoding(mime, MIME_TEXT);
    }
}

static void decode_block(struct mime *mime, bool last)
{
    char decoded[BLOCK_SIZE + TRANSFER_SLACK];
    const char *bytes = mime->block.data;
    size_t length = mime->block.length;

    mime->block.length = 0;
    reading_spend(mime->reading, length * COST_BYTE);
    if (mime->transfer.encoding != TRANSFER_NONE) {
        reading_spend(mime->reading, length * COST_ENCODED_BYTE);
        length = transfer_step(&mime->transfer, bytes, length, last, decoded);
        if (mime->content.kind == CONTENT_SIGNED) {
            reading_spend(mime->reading, length * COST_BYTE);
            length = signed_data_unwrap(&mime->signed_data, decoded, length);
        }
        bytes = decoded;
    }
    if (mime->state == MIME_TEXT)
        text_part_feed(&mime->text, bytes, length, last);
    else
        mime_feed(mime->inner, bytes, bytes + length);
}

static void feed_part(struct mime *mime, const char *bytes, const char *end);
static void end_part(struct mime *mime);

static void end_headers(struct mime *mime)
{
    struct buffer first_line = mime->headers.line;

    mime->headers.line = (struct buffer){0};
    reading_spend(mime->reading, mime->headers.line_count * COST_LINE);
    begin_body(mime);
    if (first_line.length > 0)
        feed_part(mime, first_line.data, first_line.data + first_line.length);
    buffer_free(&first_line);
}

/* Takes bytes of the current part, which hold no delimiter. */
static void feed_part(struct mime *mime, const char *bytes, const char *end)
{
    while (bytes < end && mime->state != MIME_SKIPPING && !reading_is_over(mime->reading)) {
        if (mime->state == MIME_HEADERS) {
            bytes = header_stream_feed(&mime->headers, bytes, end);
            if (mime->headers.ended)
                end_headers(mime);
        } else if (block_fill(&mime->block, &bytes, end)) {
            decode_block(mime, false);
            if (reading_is_full(mime->reading) ||
                (mime->state == MIME_TEXT &&
                 attachment_fallback_is_full(mime->fallback, mime->reading)))
                end_part(mime);
        }
    }
}

static void free_inner(struct mime *mime)
{
    if (mime->inner != NULL)
        mime_free(mime->inner);
    free(mime->inner);
    mime->inner = NULL;
}

static void end_part(struct mime *mime)
{
    if (mime->state == MIME_HEADERS) {
        header_stream_finish(&mime->headers);
        reading_spend(mime->reading, mime->headers.line_count * COST_LINE);
    } else if (mime->state == MIME_TEXT && reading_is_full(mime->reading)) {
        lines_tidy(&mime->text.lines, true);
    } else if (mime->state != MIME_SKIPPING) {
        decode_block(mime, true);
    }
    if (mime->state == MIME_TEXT)
        attachment_fallback_put_aside(mime->fallback, mime->reading);
    if (mime->inner != NULL)
        mime_finish(mime->inner);
    free_inner(mime);
    mime->state = MIME_SKIPPING;
}

static void cross_delimiter(struct mime *mime, struct multipart *owner, bool closing)
{
    struct reading *reading = mime->reading;
    size_t index = (size_t)(owner - mime->multiparts.open);

    end_part(mime);
    multiparts_close(&mime->multiparts, reading, index + 1);
    if (closing) {
        multiparts_close(&mime->multiparts, reading, index);
        return;
    }
    multipart_end_part(owner, reading);
    if (++reading->parts > MIME_PART_LIMIT)
        reading->notes |= NOTE_PART_LIMIT;
    else
        begin_headers(mime, owner->kind == CONTENT_DIGEST ? CONTENT_MESSAGE : CONTENT_PLAIN,
                      owner->depth + 1, false);
}

/* Judges the held start of a line, which is whole or as long as any delimiter. */
static void judge_dashes(struct mime *mime)
{
    char line[DELIMITER_SIZE];
    size_t length = mime->dashes_length;
    struct multipart *owner = NULL;
    bool closing = false;

    mime->dashes_length = 0;
    if (mime->multiparts.count > 0 && length >= 2 && mime->dashes[1] == '-') {
        memcpy(line, mime->dashes, length);
        header_blank_returns(line, line + length);
        reading_spend(mime->reading, COST_DELIMITER + mime->multiparts.count * COST_HEADER_BYTE);
        owner = multiparts_match(&mime->multiparts, line, length, &closing);
    }
    if (owner != NULL)
        cross_delimiter(mime, owner, closing);
    else
        feed_part(mime, mime->dashes, mime->dashes + length);
    mime->in_delimiter = owner != NULL;
}

static const char *gather_dashes(struct mime *mime, const char *at, const char *end)
{
    size_t length = MIN((size_t)(end - at), sizeof(mime->dashes) - mime->dashes_length);
    const char *newline = memchr(at, '\n', length);

    if (newline != NULL)
        length = (size_t)(newline - at);
    memcpy(mime->dashes + mime->dashes_length, at, length);
    mime->dashes_length += length;
    if (newline != NULL || mime->dashes_length == sizeof(mime->dashes))
        judge_dashes(mime);
    return at + length;
}

/* Passes on as much as is sure to hold no delimiter. */
static const char *feed_up_to_dashes(struct mime *mime, const char *at, const char *end)
{
    bool may_have_parts = mime->multiparts.count > 0 || mime->state == MIME_HEADERS;
    const char *stop = may_have_parts ? multiparts_find_dashes(at, end) : end;

    feed_part(mime, at, stop);
    return stop;
}

void mime_start(struct mime *mime, struct reading *reading, struct attachment_fallback *fallback,
                const struct content *content)
{
    mime->fallback = fallback;
    mime->reading = reading;
    mime->line_start = true;
    mime->depth = 0;
    mime->is_message = true;
    mime->content = *content;
    begin_body(mime);
}

void mime_feed(struct mime *mime, const char *bytes, const char *end)
{
    while (bytes < end && !mime_is_over(mime)) {
        const char *next;

        if (mime->in_delimiter) {
            next = memchr(bytes, '\n', (size_t)(end - bytes));
            mime->in_delimiter = next == NULL;
            next = next != NULL ? next + 1 : end;
        } else if (mime->dashes_length > 0 || (mime->line_start && *bytes == '-')) {
            next = gather_dashes(mime, bytes, end);
        } else {
            next = feed_up_to_dashes(mime, bytes, end);
        }
        mime->line_start = next > bytes && next[-1] == '\n';
        bytes = next;
    }
}

bool mime_is_over(const struct mime *mime)
{
    bool has_more_parts = mime->multiparts.count > 0 || mime->state == MIME_HEADERS;

    return has_more_parts ? reading_is_over(mime->reading) : reading_is_full(mime->reading);
}

void mime_finish(struct mime *mime)
{
    static const char newline[] = "\n";

    /* An MTA supplies a missing last line end. */
    if (!mime->line_start)
        mime_feed(mime, newline, newline + 1);
    end_part(mime);
    multiparts_close(&mime->multiparts, mime->reading, 0);
}

void mime_reset(struct mime *mime)
{
    free_inner(mime);
    header_stream_start(&mime->headers, NULL, NULL, NULL);
    text_part_reset(&mime->text);
    buffer_reset(&mime->multiparts.boundaries);
    mime->multiparts.count = 0;
    mime->dashes_length = 0;
    mime->in_delimiter = false;
}

void mime_free(struct mime *mime)
{
    free_inner(mime);
    header_stream_free(&mime->headers);
    text_part_free(&mime->text);
    buffer_free(&mime->multiparts.boundaries);
}

/* NOLINTEND(misc-no-recursion) */
