#include "model/text/content.h"

#include <glib.h>

enum content_header {
    HEADER_TYPE,
    HEADER_ENCODING,
    HEADER_DISPOSITION,
    HEADER_NONE,
};

/* The first row that fits decides. */
static const struct media_type {
    const char *type;
    const char *subtype; /* NULL for any */
    enum content_kind kind;
} media_types[] = {
    {"text", "plain", CONTENT_PLAIN},
    {"text", "html", CONTENT_HTML},
    {"text", "x-amp-html", CONTENT_HTML},
    {"text", "watch-html", CONTENT_HTML},
    {"text", "enriched", CONTENT_HTML},
    {"text", "richtext", CONTENT_HTML},
    {"text", "calendar", CONTENT_OTHER},
    {"text", "css", CONTENT_OTHER},
    {"text", "directory", CONTENT_OTHER},
    {"text", "javascript", CONTENT_OTHER},
    {"text", "rfc822-headers", CONTENT_OTHER},
    {"text", "rtf", CONTENT_OTHER},
    {"text", "vcard", CONTENT_OTHER},
    {"text", "x-vcard", CONTENT_OTHER},
    {"text", NULL, CONTENT_PLAIN},
    {"multipart", "alternative", CONTENT_ALTERNATIVE},
    {"multipart", "digest", CONTENT_DIGEST},
    {"multipart", "encrypted", CONTENT_ENCRYPTED},
    {"multipart", NULL, CONTENT_MIXED},
    {"message", "rfc822", CONTENT_MESSAGE},
    {"message", "global", CONTENT_MESSAGE},
    {"message", "news", CONTENT_MESSAGE},
    {"application", "xhtml+xml", CONTENT_HTML},
    {"application", "octet-stream", CONTENT_FILE},
    {"application", "pgp", CONTENT_PLAIN},
    {"application", "pgp-encrypted", CONTENT_ENCRYPTED},
    {"application", "pkcs7-mime", CONTENT_ENCRYPTED},
    {"application", "x-pkcs7-mime", CONTENT_ENCRYPTED},
};

struct parameter {
    struct text_span name;  /* without RFC 2231's suffixes */
    struct text_span value; /* without its quotes */
    bool quoted;
    bool continued; /* a section after the first */
    bool extended;  /* percent-encoded */
};

static bool span_is(struct text_span span, const char *word)
{
    return strlen(word) == span.length && g_ascii_strncasecmp(span.data, word, span.length) == 0;
}

static const char *skip_blanks_and_comments(const char *at)
{
    for (int depth = 0; *at != '\0' && (depth > 0 || *at == '(' || header_is_blank(*at)); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

/* Takes a token, which may be empty, and the blanks around it. */
static struct text_span take_token(const char **cursor)
{
    const char *start = skip_blanks_and_comments(*cursor + (**cursor == '"'));
    const char *at = start;

    while (g_ascii_isalnum(*at) || *at == '-' || *at == '+' || *at == '.' || *at == '_')
        at++;
    *cursor = skip_blanks_and_comments(at);
    return (struct text_span){start, (size_t)(at - start)};
}

static const char *take_value(const char *at, struct parameter *parameter)
{
    parameter->quoted = *at == '"';
    if (!parameter->quoted) {
        parameter->value = (struct text_span){at, strcspn(at, "; \t")};
        return at + parameter->value.length;
    }

    const char *start = ++at;
    while (*at != '\0' && *at != '"')
        at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    parameter->value = (struct text_span){start, (size_t)(at - start)};
    return at + (*at == '"');
}

/* Passes over anything that is not NAME=VALUE, so a missing semicolon does no harm. */
static bool take_parameter(const char **cursor, struct parameter *parameter_r)
{
    const char *at = *cursor;

    while (*at != '\0') {
        *parameter_r = (struct parameter){.name = take_token(&at)};
        if (*at == '*') {
            for (at++; g_ascii_isdigit(*at); at++)
                parameter_r->continued |= *at != '0';
            at += *at == '*';
            parameter_r->extended = at[-1] == '*';
            at = skip_blanks_and_comments(at);
        }
        if (*at == '=') {
            *cursor = take_value(skip_blanks_and_comments(at + 1), parameter_r);
            return true;
        }
        if (parameter_r->name.length == 0 && *at != '\0')
            at++;
    }
    return false;
}

/* Adds the value to a string of `size` bytes. One that does not fit leaves it empty. */
static void store_value(const struct parameter *parameter, char *string, size_t size)
{
    const char *at = parameter->value.data;
    const char *end = at + parameter->value.length;
    size_t used = strlen(string);

    if (used > 0 && !parameter->continued)
        return;
    if (parameter->extended && !parameter->continued) {
        const char *language_end = memrchr(at, '\'', parameter->value.length);
        at = language_end != NULL ? language_end + 1 : at;
    }
    for (; at < end && used < size; at++) {
        if (parameter->extended && end - at > 2 && *at == '%' && g_ascii_isxdigit(at[1]) &&
            g_ascii_isxdigit(at[2])) {
            string[used++] = (char)(g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]));
            at += 2;
        } else {
            at += parameter->quoted && *at == '\\' && end - at > 1;
            string[used++] = *at;
        }
    }
    string[used < size ? used : 0] = '\0';
}

static enum content_kind take_media_type(const char **cursor)
{
    struct text_span type = take_token(cursor);

    if (**cursor != '/')
        return CONTENT_PLAIN; /* RFC 2045, 5.2 */
    (*cursor)++;

    struct text_span subtype = take_token(cursor);
    for (size_t i = 0; i < G_N_ELEMENTS(media_types); i++) {
        const struct media_type *row = &media_types[i];

        if (span_is(type, row->type) && (row->subtype == NULL || span_is(subtype, row->subtype)))
            return row->kind;
    }
    return CONTENT_OTHER;
}

static enum content_kind smime_kind(struct text_span type)
{
    if (span_is(type, "signed-data"))
        return CONTENT_SIGNED;
    return span_is(type, "certs-only") ? CONTENT_OTHER : CONTENT_ENCRYPTED;
}

/* Web mail often sends a forwarded message as any other file. */
static bool names_a_message(const struct parameter *parameter)
{
    struct text_span name = parameter->value;
    size_t ending = strlen(".eml");

    return span_is(parameter->name, "name") && name.length > ending &&
           span_is((struct text_span){name.data + name.length - ending, ending}, ".eml");
}

static void read_type(struct content *content, const char *value)
{
    struct parameter parameter;

    content->kind = take_media_type(&value);
    while (content->kind != CONTENT_OTHER && take_parameter(&value, &parameter)) {
        if (span_is(parameter.name, "charset"))
            store_value(&parameter, content->charset, sizeof(content->charset));
        else if (span_is(parameter.name, "boundary"))
            store_value(&parameter, content->boundary, sizeof(content->boundary));
        else if (span_is(parameter.name, "format"))
            content->flowed = span_is(parameter.value, "flowed");
        else if (span_is(parameter.name, "delsp"))
            content->delete_space = span_is(parameter.value, "yes");
        else if (content->kind == CONTENT_ENCRYPTED && span_is(parameter.name, "smime-type"))
            content->kind = smime_kind(parameter.value);
        else if (content->kind == CONTENT_FILE && names_a_message(&parameter))
            content->kind = CONTENT_MESSAGE;
    }
    g_strchomp(content->boundary);
    if (content->boundary[0] == '\0' && content->kind >= CONTENT_MIXED &&
        content->kind <= CONTENT_DIGEST)
        content->kind = CONTENT_PLAIN;
}

static enum transfer_encoding encoding_named(struct text_span name)
{
    if (span_is(name, "base64"))
        return TRANSFER_BASE64;
    return span_is(name, "quoted-printable") ? TRANSFER_QUOTED : TRANSFER_NONE;
}

static enum content_header identify(const struct header_field *field)
{
    if (header_field_is(field, "content-type"))
        return HEADER_TYPE;
    if (header_field_is(field, "content-transfer-encoding"))
        return HEADER_ENCODING;
    return header_field_is(field, "content-disposition") ? HEADER_DISPOSITION : HEADER_NONE;
}

void content_start(struct content *content, enum content_kind kind)
{
    *content = (struct content){.kind = kind};
}

bool content_wants(const struct header_field *field)
{
    return identify(field) != HEADER_NONE;
}

void content_take(struct content *content, const struct header_field *field)
{
    enum content_header header = identify(field);
    const char *value = field->value;

    if (content->seen & (1U << header))
        return;
    content->seen |= 1U << header;
    if (header == HEADER_TYPE)
        read_type(content, value);
    else if (header == HEADER_ENCODING)
        content->encoding = encoding_named(take_token(&value));
    else if (header == HEADER_DISPOSITION)
        content->attachment = span_is(take_token(&value), "attachment");
}
