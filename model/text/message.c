#include "model/text/message.h"

#include <glib.h>
#include <stdlib.h>
#include <unicode/utf8.h>

#include "model/text/encoded_words.h"
#include "model/text/mime.h"
#include "model/text/scrub_notice.h"
#include "model/text/subject.h"

/* Characters of text, blanks aside, to each one that is lost. */
enum {
    GARBLED_RATIO = 100,
    ILLEGIBLE_RATIO = 4,
};

struct message {
    struct text_settings settings;
    message_observer *observer;
    void *observer_context;
    struct reading reading;
    struct header_stream headers;
    struct content content;

    /* Values wait, terminated, for the end of the headers, so that their order does not matter. */
    struct buffer subject;
    struct buffer listed; /* each after a byte that gives its name's place in the settings */

    enum {
        IN_HEADERS,
        IN_BODY,
        FINISHED,
    } stage;
    size_t subject_end; /* an offset into the text */
    bool headers_undecodable;
    struct text text;
    struct attachment_fallback fallback;
    struct mime mime;
};

/* Returns the place of the name in settings.headers, from 1, or 0 if it is not there. */
static int listed_place(const struct message *message, const struct header_field *field)
{
    const char *name = message->settings.headers;

    for (int place = 1; *name != '\0'; place++) {
        const char *end = strchrnul(name, ',');

        if ((size_t)(end - name) == field->name_length &&
            g_ascii_strncasecmp(name, field->start, field->name_length) == 0)
            return place;
        name = end + (*end == ',');
    }
    return 0;
}

static bool wants_header(void *context, const struct header_field *field)
{
    const struct message *message = context;

    return message->observer != NULL || context_wants(&message->reading.context, field) ||
           content_wants(field) || listed_place(message, field) > 0;
}

static void keep_listed(struct message *message, const struct header_field *field)
{
    int place = listed_place(message, field);

    if (place == 0 || field->value_length == 0)
        return;
    if (message->listed.length >= HEADER_VALUE_LIMIT) {
        message->reading.notes |= NOTE_HEADER_LIMIT;
        return;
    }
    buffer_add_byte(&message->listed, (char)place);
    buffer_add(&message->listed, field->value, field->value_length + 1);
}

static void take_header(void *context, const struct header_field *field)
{
    struct message *message = context;
    bool is_subject = header_field_is(field, "subject");

    if (message->observer != NULL)
        message->observer(message->observer_context, field->start, field->value);
    if (is_subject && context_wants(&message->reading.context, field))
        buffer_add(&message->subject, field->value, field->value_length + 1);
    if (!is_subject)
        keep_listed(message, field);
    context_take_header(&message->reading.context, field);
    content_take(&message->content, &message->reading, field);
}

static void read_listed(const struct message *message, struct reading *reading)
{
    const struct buffer *listed = &message->listed;
    size_t done = 0;

    for (unsigned place = 1; done < listed->length && !reading_is_full(reading); place++) {
        for (size_t at = 0, size; at < listed->length && !reading_is_full(reading); at += size) {
            size = strlen(listed->data + at) + 1;
            if ((unsigned char)listed->data[at] != place)
                continue;
            encoded_words_read(reading, listed->data + at + 1);
            buffer_add_byte(&reading->text, '\n');
            reading_enforce_limit(reading);
            done += size;
        }
    }
}

static struct text_span span_of(const struct buffer *text, size_t start, size_t end)
{
    return (struct text_span){end > start ? text->data + start : "", end - start};
}

static void read_headers(struct message *message, struct reading *reading)
{
    if (message->subject.length > 0)
        subject_read(reading, message->subject.data);
    reading_enforce_limit(reading);
    message->subject_end = reading->text.length;
    read_listed(message, reading);
    reading->body_start = reading->text.length;
    message->headers_undecodable = reading->notes & NOTE_UNDECODABLE;
    reading->notes &= ~(unsigned)NOTE_UNDECODABLE;
}

/* Raw bytes in headers are in the charset of the text, which a later part may be first to name. */
static void read_headers_again(struct message *message)
{
    struct reading *reading = &message->reading;
    struct reading again = {0};
    struct text_span body = span_of(&reading->text, reading->body_start, reading->text.length);

    reading_start(&again, reading->settings);
    memcpy(again.charset, reading->charset, sizeof(again.charset));
    read_headers(message, &again);
    buffer_add(&again.text, body.data, body.length);
    reading_enforce_limit(&again);
    buffer_free(&reading->text);
    reading->text = again.text;
    reading->body_start = again.body_start;
    reading->notes |= again.notes;
}

static void begin_body(struct message *message)
{
    struct reading *reading = &message->reading;
    const struct buffer *first_line = &message->headers.line;

    header_stream_finish(&message->headers);
    reading_check_memory(reading, &message->subject);
    reading_check_memory(reading, &message->listed);
    read_headers(message, reading);
    if (charset_is_plain(message->subject.data, message->subject.length) &&
        charset_is_plain(message->listed.data, message->listed.length)) {
        buffer_reset(&message->subject);
        buffer_reset(&message->listed);
    }
    buffer_reset(&message->headers.field);

    message->stage = IN_BODY;
    mime_start(&message->mime, reading, &message->fallback, &message->content);
    if (first_line->length > 0)
        mime_feed(&message->mime, first_line->data, first_line->data + first_line->length);
}

struct message *message_new(const struct text_settings *settings)
{
    struct message *message = calloc(1, sizeof(*message));

    if (message != NULL) {
        message->settings = *settings;
        message_reset(message);
    }
    return message;
}

void message_observe(struct message *message, message_observer *observer, void *context)
{
    message->observer = observer;
    message->observer_context = context;
}

void message_feed(struct message *message, const char *bytes, size_t length)
{
    if (length == 0)
        return;

    const char *end = bytes + length;
    if (message->stage == IN_HEADERS) {
        bytes = header_stream_feed(&message->headers, bytes, end);
        if (message->headers.ended)
            begin_body(message);
    }
    if (message->stage == IN_BODY)
        mime_feed(&message->mime, bytes, end);
}

void message_feed_header(struct message *message, const char *name, const char *value)
{
    header_stream_feed_field(&message->headers, name, value);
}

void message_feed_body(struct message *message, const char *bytes, size_t length)
{
    if (message->stage == IN_HEADERS)
        begin_body(message);
    message_feed(message, bytes, length);
}

bool message_is_full(const struct message *message)
{
    return message->stage != IN_HEADERS && mime_is_over(&message->mime);
}

static unsigned notes_on_lost_characters(const struct buffer *text)
{
    static const char replacement[] = "\xef\xbf\xbd";
    size_t characters = 0;
    size_t lost = 0;

    for (size_t at = 0; at < text->length; at++) {
        characters += (unsigned char)text->data[at] > ' ' && !U8_IS_TRAIL(text->data[at]);
        lost += text->data[at] == *replacement && memcmp(text->data + at, replacement, 3) == 0;
    }
    return (lost * GARBLED_RATIO > characters ? NOTE_GARBLED : 0) |
           (lost * ILLEGIBLE_RATIO > characters ? NOTE_ILLEGIBLE : 0);
}

static void end_body(struct message *message)
{
    struct reading *reading = &message->reading;

    mime_finish(&message->mime);
    if (message->settings.drops_scrub_notices)
        scrub_notices_remove(&reading->text, reading->body_start);
    attachment_fallback_finish(&message->fallback, reading);
    if (*reading->charset != '\0' && message->subject.length + message->listed.length > 0)
        read_headers_again(message);
    if (message->subject_end > 0)
        context_take_subject(&reading->context, reading->text.data, message->subject_end);
    if (message->headers_undecodable)
        reading->notes |= NOTE_UNDECODABLE;
    if (reading->notes & NOTE_UNDECODABLE)
        reading->notes |= notes_on_lost_characters(&reading->text);
    if ((reading->notes & NOTE_TNEF_OR_RTF) && reading_has_words(reading))
        reading->notes &= ~(unsigned)NOTE_TNEF_OR_RTF;
}

const struct text *message_finish(struct message *message)
{
    struct reading *reading = &message->reading;
    const struct buffer *text = &reading->text;
    struct text *result = &message->text;

    if (message->stage == IN_HEADERS && message->headers.line.length > 0)
        message_feed(message, "\n", 1);
    if (message->stage == IN_HEADERS)
        begin_body(message);
    if (message->stage == IN_BODY)
        end_body(message);
    message->stage = FINISHED;
    result->fields[FIELD_SUBJECT] = span_of(text, 0, message->subject_end);
    result->fields[FIELD_HEADERS] = span_of(text, message->subject_end, reading->body_start);
    result->fields[FIELD_BODY] = span_of(text, reading->body_start, text->length);
    result->notes = reading->notes;
    result->is_reply = reading->context.is_reply;
    result->context_count = reading->context.count;
    memcpy(result->context, reading->context.keys,
           result->context_count * sizeof(*result->context));
    return result;
}

void message_reset(struct message *message)
{
    static const struct header_handler handler = {wants_header, take_header};

    message->stage = IN_HEADERS;
    reading_start(&message->reading, &message->settings);
    header_stream_start(&message->headers, &message->reading, &handler, message);
    content_start(&message->content, CONTENT_PLAIN);
    buffer_reset(&message->subject);
    buffer_reset(&message->listed);
    attachment_fallback_clear(&message->fallback);
    mime_reset(&message->mime);
}

void message_free(struct message **message)
{
    if (*message == NULL)
        return;
    mime_free(&(*message)->mime);
    attachment_fallback_clear(&(*message)->fallback);
    header_stream_free(&(*message)->headers);
    buffer_free(&(*message)->subject);
    buffer_free(&(*message)->listed);
    buffer_free(&(*message)->reading.text);
    free(*message);
    *message = NULL;
}
