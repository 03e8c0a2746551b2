#include "model/text/content.h"

#include <glib.h>

enum {
    SECTION_LIMIT = 256, /* of one parameter; those with higher numbers are left out */
    FILE_NAME_SIZE = 1024,
};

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
    {"text", "calendar", CONTENT_CALENDAR},
    {"text", "css", CONTENT_OTHER},
    {"text", "directory", CONTENT_OTHER},
    {"text", "javascript", CONTENT_OTHER},
    {"text", "rfc822-headers", CONTENT_OTHER},
    {"text", "rtf", CONTENT_RTF},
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
    {"application", "ics", CONTENT_CALENDAR},
    {"application", "ms-tnef", CONTENT_TNEF},
    {"application", "vnd.ms-tnef", CONTENT_TNEF},
    {"application", "rtf", CONTENT_RTF},
    {"application", "x-rtf", CONTENT_RTF},
    {"application", "pgp", CONTENT_PLAIN},
    {"application", "pgp-encrypted", CONTENT_ENCRYPTED},
    {"application", "pkcs7-mime", CONTENT_ENCRYPTED},
    {"application", "x-pkcs7-mime", CONTENT_ENCRYPTED},
};

/* Web mail often sends these as any other file. */
static const struct file_type {
    const char *ending;
    enum content_kind kind;
} file_types[] = {
    {".eml", CONTENT_MESSAGE},
    {".ics", CONTENT_CALENDAR},
    {".rtf", CONTENT_RTF},
    {"winmail.dat", CONTENT_TNEF},
};

struct parameter {
    const char *start;
    struct text_span name;  /* without RFC 2231's suffixes */
    struct text_span value; /* without its quotes */
    size_t section;
    bool quoted;
    bool extended; /* percent-encoded */
};

/* Where each of a parameter's RFC 2231 sections starts, by number. Starts with a count of 0. */
struct sections {
    size_t count;
    const char *starts[SECTION_LIMIT];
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
        *parameter_r = (struct parameter){.start = at};
        parameter_r->name = take_token(&at);
        if (*at == '*') {
            for (at++; g_ascii_isdigit(*at); at++)
                parameter_r->section =
                    MIN(parameter_r->section * 10 + (size_t)(*at - '0'), SECTION_LIMIT);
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

/* Of two sections with one number, the first that has a value counts. */
static void add_section(struct sections *sections, const struct parameter *parameter)
{
    if (parameter->section == SECTION_LIMIT || parameter->value.length == 0)
        return;
    while (sections->count <= parameter->section)
        sections->starts[sections->count++] = NULL;
    if (sections->starts[parameter->section] == NULL)
        sections->starts[parameter->section] = parameter->start;
}

/* Adds the value to the `used` bytes of a string, up to `size`. Returns the new length. */
static size_t add_value(const struct parameter *parameter, char *string, size_t used, size_t size)
{
    const char *at = parameter->value.data;
    const char *end = at + parameter->value.length;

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
    return used;
}

/* Takes "CHARSET'LANGUAGE'" off the start of a value, and returns the charset. */
static struct text_span take_charset(struct text_span *value)
{
    const char *start = value->data;
    const char *end = start + value->length;
    const char *first = memchr(start, '\'', value->length);

    if (first == NULL)
        return (struct text_span){"", 0};

    const char *second = memchr(first + 1, '\'', (size_t)(end - first - 1));
    value->data = (second != NULL ? second : first) + 1;
    value->length = (size_t)(end - value->data);
    return (struct text_span){start, (size_t)(first - start)};
}

/* Writes a string of `size` bytes, empty if the value does not fit. Returns the value's charset. */
static struct text_span join_sections(const struct sections *sections, char *string_r, size_t size)
{
    struct text_span charset = {"", 0};
    size_t used = 0;

    for (size_t i = 0; i < sections->count; i++) {
        const char *at = sections->starts[i];
        struct parameter parameter;

        if (at == NULL || !take_parameter(&at, &parameter))
            continue;
        if (i == 0 && parameter.extended)
            charset = take_charset(&parameter.value);
        used = add_value(&parameter, string_r, used, size);
    }
    string_r[used < size ? used : 0] = '\0';
    return charset;
}

static bool has_ending(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) &&
           g_ascii_strcasecmp(name + strlen(name) - strlen(ending), ending) == 0;
}

static void read_file_name(struct content *content, struct reading *reading,
                           const struct sections *sections)
{
    char name[FILE_NAME_SIZE];
    char label[CHARSET_LABEL_SIZE];

    if (sections->count == 0)
        return;

    struct text_span charset = join_sections(sections, name, sizeof(name));
    g_strlcpy(label, charset.data, MIN(charset.length + 1, sizeof(label)));
    if (!context_take_file_name(
            &reading->context, name,
            *label != '\0' ? label : charset_of_raw_header(reading, name, strlen(name))))
        reading->notes |= NOTE_NO_MEMORY;
    for (size_t i = 0; i < G_N_ELEMENTS(file_types) && content->kind == CONTENT_FILE; i++) {
        if (has_ending(name, file_types[i].ending))
            content->kind = file_types[i].kind;
    }
    content->names_rtf_body |= has_ending(name, "rtf-body.rtf");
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

static void read_type(struct content *content, struct reading *reading, const char *value)
{
    struct parameter parameter;
    struct sections charset, boundary, name;

    charset.count = boundary.count = name.count = 0;
    content->kind = take_media_type(&value);
    while (take_parameter(&value, &parameter)) {
        if (span_is(parameter.name, "charset"))
            add_section(&charset, &parameter);
        else if (span_is(parameter.name, "boundary"))
            add_section(&boundary, &parameter);
        else if (span_is(parameter.name, "name"))
            add_section(&name, &parameter);
        else if (span_is(parameter.name, "format"))
            content->flowed = span_is(parameter.value, "flowed");
        else if (span_is(parameter.name, "delsp"))
            content->delete_space = span_is(parameter.value, "yes");
        else if (content->kind == CONTENT_ENCRYPTED && span_is(parameter.name, "smime-type"))
            content->kind = smime_kind(parameter.value);
    }
    join_sections(&charset, content->charset, sizeof(content->charset));
    join_sections(&boundary, content->boundary, sizeof(content->boundary));
    read_file_name(content, reading, &name);
    g_strchomp(content->boundary);
    if (content->boundary[0] == '\0' && content_is_multipart(content))
        content->kind = CONTENT_PLAIN;
}

static void read_disposition(struct content *content, struct reading *reading, const char *value)
{
    struct parameter parameter;
    struct sections name;

    name.count = 0;
    content->attachment = span_is(take_token(&value), "attachment");
    while (take_parameter(&value, &parameter)) {
        if (span_is(parameter.name, "filename"))
            add_section(&name, &parameter);
    }
    read_file_name(content, reading, &name);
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

void content_take(struct content *content, struct reading *reading,
                  const struct header_field *field)
{
    enum content_header header = identify(field);
    const char *value = field->value;

    if (content->seen & (1U << header))
        return;
    content->seen |= 1U << header;
    if (header == HEADER_TYPE)
        read_type(content, reading, value);
    else if (header == HEADER_ENCODING)
        content->encoding = encoding_named(take_token(&value));
    else if (header == HEADER_DISPOSITION)
        read_disposition(content, reading, value);
}
