#include "trainer/archive/saved.h"

#include <glib.h>
#include <string.h>

#include "model/text/header.h"

enum {
    BINARY_FRONT = 512
};

#define USE_DOVEADM "mirror it with doveadm backup (see mirrors.md in the manual)"

static const struct foreign_format foreign_formats[] = {
    {"!BDN", "in Outlook's PST format", "convert it with readpst (see mirrors.md in the manual)"},
    {"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "in Outlook's MSG format",
     "export its folder as PST, and convert that with readpst (see mirrors.md in the manual)"},
    {"2 M1e C", "in Dovecot's dbox format", USE_DOVEADM},
    {"Dovecot-LZ4", "in Dovecot's LZ4 format", USE_DOVEADM},
    {"CRYPTED\3\7", "in Dovecot's encrypted format", USE_DOVEADM},
    {"\1\1\1\1\n", "in MMDF format", "export it as mbox, Maildir or .eml"},
};

/* Prose may begin with a word and a colon, but seldom with one of these or a hyphenated one. */
static bool is_mail_header(const struct header_field *field)
{
    static const char *const names[] = {"from",     "to",   "cc",         "subject",     "date",
                                        "received", "path", "newsgroups", "organization"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (header_field_is(field, names[i]))
            return true;
    }
    return memchr(field->start, '-', field->name_length) != NULL;
}

static const char *skip_blank_space(const char *at, const char *end)
{
    at = header_skip_bom(at, end);
    while (at < end && g_ascii_isspace(*at))
        at++;
    return at;
}

bool saved_has_headers(const char *bytes, size_t length)
{
    const char *end = bytes + MIN(length, SAVED_FRONT);
    const char *at = header_block_start(skip_blank_space(bytes, end), end);
    struct header_field field;
    size_t count = 0;

    for (; header_field_next(&at, end, &field); count++) {
        if (is_mail_header(&field))
            return true;
    }
    /* Prose does not go on so for this long. */
    return count > 1 && length >= SAVED_FRONT &&
           header_line_kind(at, end, &field) == HEADER_LINE_UNDECIDED;
}

bool saved_is_binary(const char *bytes, size_t length)
{
    return memchr(bytes, '\0', MIN(length, BINARY_FRONT)) != NULL &&
           !saved_has_headers(bytes, length);
}

const struct foreign_format *saved_foreign_format(const char *bytes, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(foreign_formats); i++) {
        const char *start = foreign_formats[i].start;

        if (length >= strlen(start) && *bytes == *start && memcmp(bytes, start, strlen(start)) == 0)
            return &foreign_formats[i];
    }
    return NULL;
}

void saved_feed_front(struct message *message, const char *bytes, size_t length)
{
    const char *end = bytes + length;

    if (saved_has_headers(bytes, length)) {
        bytes = skip_blank_space(bytes, end);
        message_feed(message, bytes, (size_t)(end - bytes));
    } else {
        bytes = header_skip_bom(bytes, end);
        message_feed_body(message, bytes, (size_t)(end - bytes));
    }
}
