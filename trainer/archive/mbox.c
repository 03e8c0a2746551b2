#include "trainer/archive/mbox.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "model/text/header.h"
#include "trainer/archive/envelope.h"
#include "trainer/archive/saved.h"

#define FROM "From "

enum {
    LINE_LIMIT = 1024,        /* of an envelope, and of what is read of a store's header */
    QUOTE_LIMIT = 64,         /* '>' before an escaped "From " */
    HEADER_LIMIT = 32 * 1024, /* in which a store's headers are looked for */
    MOZILLA_READ = 0x0001,
    MOZILLA_EXPUNGED = 0x0008,
    MOZILLA_IMAP_DELETED = 0x00200000, /* in X-Mozilla-Status2 */
};

/* A line in the window, valid until the next fill. */
struct line {
    const char *start;
    size_t length; /* with its line end; no more than LINE_LIMIT */
    bool whole;
};

static bool begins(const char *bytes, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

/* `at` is within the window, or at its end. */
static struct line line_at(struct input *input, size_t at)
{
    size_t available = input_fill(input, at + LINE_LIMIT) - at;
    struct line line = {input->data + at, MIN(available, LINE_LIMIT), false};
    const char *newline = memchr(line.start, '\n', line.length);

    if (newline != NULL) {
        line.length = (size_t)(newline - line.start) + 1;
        line.whole = true;
    }
    return line;
}

static bool is_blank(struct line line)
{
    return line.whole && (line.length == 1 || (line.length == 2 && line.start[0] == '\r'));
}

static bool may_begin_headers(struct line line)
{
    const char *end = line.start + line.length;
    struct header_field field;

    if (header_line_kind(line.start, end, &field) == HEADER_LINE_FIELD)
        return !begins(field.value, end - field.value, "//"); /* a URL */
    return begins(line.start, line.length, ">" FROM);
}

static enum envelope envelope_of(struct line line)
{
    return line.whole ? envelope_kind(line.start, line.length - 1) : ENVELOPE_NONE;
}

/* More than prose is likely to put after a line that begins with "From ". */
static bool has_message_headers(struct input *input, size_t at)
{
    size_t length = input_fill(input, at + HEADER_LIMIT);
    const char *end = input->data + MIN(length, at + HEADER_LIMIT);
    const char *cursor = input->data + at;
    struct header_field field;
    bool from = false;
    bool more = false;

    while (!(from && more) && header_field_next(&cursor, end, &field)) {
        from |= header_field_is(&field, "From");
        more |= header_field_is(&field, "Subject") || header_field_is(&field, "Date");
    }
    return from && more;
}

static bool is_separator(struct mbox *mbox, size_t at, bool after_blank)
{
    struct line line = line_at(mbox->input, at);
    enum envelope kind = envelope_of(line);

    if (kind == ENVELOPE_OTHER || kind == ENVELOPE_TIMED)
        return (mbox->undated || (kind == ENVELOPE_TIMED && after_blank)) &&
               !may_begin_headers(line) && has_message_headers(mbox->input, at + line.length);
    if (kind == ENVELOPE_NONE || (kind == ENVELOPE_ADDRESS && !mbox->undated))
        return false;
    line = line_at(mbox->input, at + line.length);
    if (may_begin_headers(line))
        return true;
    /* The message has no headers, or has lost its first. */
    return kind == ENVELOPE_DATED && after_blank &&
           (line.length == 0 || g_ascii_isspace(line.start[0]));
}

/* Whether a message ends where Content-Length says. */
static bool declared_end_is_true(struct mbox *mbox)
{
    uint64_t at = mbox->declared_end - mbox->input->offset;

    if (at > MBOX_LOOKAHEAD_LIMIT || input_fill(mbox->input, at) < at)
        return false;
    for (int blanks = 0; blanks < 2 && is_blank(line_at(mbox->input, at)); blanks++)
        at += line_at(mbox->input, at).length;
    return line_at(mbox->input, at).length == 0 ||
           (mbox->input->data[at - 1] == '\n' && is_separator(mbox, at, true));
}

static bool is_within_declared_length(struct mbox *mbox)
{
    if (mbox->input->offset >= mbox->declared_end)
        return false;
    if (!mbox->declared_end_proved && !declared_end_is_true(mbox)) {
        mbox->declared_end = 0;
        return false;
    }
    mbox->declared_end_proved = true;
    return true;
}

bool mbox_open(struct mbox *mbox, struct input *input)
{
    struct line line = line_at(input, 0);
    size_t at = (size_t)(header_skip_bom(line.start, line.start + line.length) - line.start);
    enum envelope kind;

    while (is_blank(line = line_at(input, at)) && at < LINE_LIMIT)
        at += line.length;
    if (!line.whole || !begins(line.start, line.length, FROM) || may_begin_headers(line))
        return false;
    kind = envelope_of(line);
    if (kind != ENVELOPE_DATED && !may_begin_headers(line_at(input, at + line.length)))
        return false;
    if (kind <= ENVELOPE_TIMED && !saved_has_headers(input->data, input_fill(input, SAVED_FRONT)))
        return false;
    *mbox = (struct mbox){.input = input, .undated = kind != ENVELOPE_DATED};
    input_skip(input, at);
    return true;
}

void mbox_open_headless(struct mbox *mbox, struct input *input)
{
    *mbox = (struct mbox){.input = input, .headless = true};
}

static void read_store_header(struct mbox *mbox, struct line line, uint64_t *content_length_r)
{
    struct header_field field;
    char value[32];
    size_t length;

    if (header_line_kind(line.start, line.start + line.length, &field) != HEADER_LINE_FIELD)
        return;
    length = (size_t)(line.start + line.length - field.value);
    length = MIN(length, sizeof(value) - 1);
    memcpy(value, field.value, length);
    value[length] = '\0';

    if (header_field_is(&field, "Content-Length")) {
        *content_length_r = MIN(strtoull(value, NULL, 10), UINT32_MAX);
    } else if (header_field_is(&field, "Status")) {
        mbox->unread = strchr(value, 'R') == NULL;
    } else if (header_field_is(&field, "X-Status")) {
        mbox->deleted |= value[strspn(value, " AFT")] == 'D';
        mbox->draft = value[strspn(value, " ADF")] == 'T';
    } else if (header_field_is(&field, "X-Mozilla-Status")) {
        unsigned long flags = strtoul(value, NULL, 16);

        mbox->unread = (flags & MOZILLA_READ) == 0;
        mbox->deleted |= (flags & MOZILLA_EXPUNGED) != 0;
    } else if (header_field_is(&field, "X-Mozilla-Status2")) {
        mbox->deleted |= (strtoul(value, NULL, 16) & MOZILLA_IMAP_DELETED) != 0;
    } else if (header_field_is(&field, "X-IMAP")) {
        mbox->internal = true;
    }
}

/* Spares most headers the comparisons above. */
static bool may_be_store_header(struct line line)
{
    char first = g_ascii_tolower(line.start[0]);

    return first == 'x' || first == 'c' ||
           (first == 's' && line.length > 1 && line.start[1] == 't');
}

static void read_store_headers(struct mbox *mbox)
{
    uint64_t content_length = 0;
    bool line_start = true;

    for (size_t at = 0; at < HEADER_LIMIT;) {
        struct line line = line_at(mbox->input, at);

        at += line.length;
        if (line.length == 0 || (line_start && begins(line.start, line.length, FROM)))
            return;
        if (line_start && is_blank(line)) {
            mbox->declared_end = mbox->input->offset + at + content_length;
            return;
        }
        if (line_start && may_be_store_header(line))
            read_store_header(mbox, line, &content_length);
        line_start = line.whole;
    }
}

bool mbox_next(struct mbox *mbox)
{
    struct line envelope = line_at(mbox->input, 0);

    if (envelope.length == 0)
        return false;
    if (!mbox->headless)
        input_skip(mbox->input, envelope.length);
    *mbox = (struct mbox){.input = mbox->input, .undated = mbox->undated};
    read_store_headers(mbox);
    return true;
}

/* The offset of the first line that matches >*From, or `length`. Capital F is rare in mail. */
static size_t find_from_line(const char *bytes, size_t length, bool line_start)
{
    const char *end = bytes + length;

    for (const char *at = bytes; (at = memchr(at, 'F', end - at)) != NULL;) {
        const char *line = at;

        while (line > bytes && line[-1] == '>' && at - line < QUOTE_LIMIT)
            line--;
        if ((line > bytes ? line[-1] == '\n' : line_start) && begins(at, end - at, FROM))
            return (size_t)(line - bytes);
        at = memchr(at, '\n', end - at);
        if (at == NULL)
            break;
    }
    return length;
}

static bool ends_with_blank_line(const char *bytes, size_t length, bool line_start)
{
    if (bytes[--length] != '\n')
        return false;
    if (length > 0 && bytes[length - 1] == '\r')
        length--;
    return length > 0 ? bytes[length - 1] == '\n' : line_start;
}

void mbox_read(struct mbox *mbox, mbox_feed *feed, void *context)
{
    struct input *input = mbox->input;
    bool line_start = true; /* and the line has not been judged yet */
    bool after_blank = false;

    while (input_fill(input, LINE_LIMIT) > 0) {
        /* Stopping at a line end means that no "From " is ever cut in two. */
        const char *last = input->ended ? NULL : memrchr(input->data, '\n', input->length);
        size_t length = last != NULL ? (size_t)(last - input->data) + 1 : input->length;
        size_t plain = find_from_line(input->data, length, line_start);

        if (plain > 0) {
            feed(context, input->data, plain);
            after_blank = ends_with_blank_line(input->data, plain, line_start);
            line_start = input->data[plain - 1] == '\n';
            input_skip(input, plain);
        }
        if (plain == length)
            continue;
        if (input->data[0] == '>')
            input_skip(input, 1);
        else if (is_separator(mbox, 0, after_blank) && !is_within_declared_length(mbox))
            return;
        line_start = false;
    }
}
