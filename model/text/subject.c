#include "model/text/subject.h"

#include <glib.h>

#include "model/text/encoded_words.h"

#define WIDE_COLON "\xef\xbc\x9a"

enum {
    PREFIX_LIMIT = 12, /* bytes before the colon: "Re", "Fwd", "Re[2]", or a word of CJK */
};

static bool starts_with(const char *at, const char *end, const char *prefix)
{
    return (size_t)(end - at) >= strlen(prefix) &&
           g_ascii_strncasecmp(at, prefix, strlen(prefix)) == 0;
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && *at == ' ')
        at++;
    return at;
}

const char *subject_tag_end(const char *at, const char *end)
{
    int depth = 0;

    /* Some mail readers forward with the whole of the old Subject in brackets. */
    if (at == end || *at != '[' || starts_with(at, end, "[fwd:") || starts_with(at, end, "[fw:"))
        return NULL;
    for (end = at + MIN(end - at, SUBJECT_TAG_LIMIT); at < end; at++) {
        depth += (*at == '[') - (*at == ']');
        if (depth == 0)
            return at + 1;
    }
    return NULL;
}

const char *subject_prefix_end(const char *at, const char *end)
{
    const char *stop = at + MIN(end - at, PREFIX_LIMIT);

    while (at < stop && *at != ' ' && *at != ':' && !starts_with(at, end, WIDE_COLON))
        at++;
    at = skip_spaces(at, end);
    if (starts_with(at, end, WIDE_COLON))
        return at + strlen(WIDE_COLON);
    return at < end && *at == ':' ? at + 1 : NULL;
}

/* Returns the new length. */
static size_t strip_tags(char *subject, size_t length)
{
    const char *end = subject + length;
    const char *at = skip_spaces(subject, end);
    char *out = subject;

    for (;;) {
        const char *next = subject_tag_end(at, end);

        if (next != NULL) {
            at = skip_spaces(next, end);
            continue;
        }
        next = subject_prefix_end(at, end);
        next = next != NULL ? skip_spaces(next, end) : end;
        memmove(out, at, (size_t)(next - at));
        out += next - at;
        if (next == end)
            return (size_t)(out - subject);
        at = next;
    }
}

void subject_read(struct reading *reading, const char *value)
{
    struct buffer *text = &reading->text;
    size_t start = text->length;

    encoded_words_read(reading, value);
    if (!reading->settings->keep_subject_tag && text->length > start)
        text->length = start + strip_tags(text->data + start, text->length - start);
}
