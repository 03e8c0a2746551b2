#include "model/text/armor.h"

#include <glib.h>
#include <string.h>

#include "model/text/text.h"

static bool starts_with(struct text_span line, const char *prefix)
{
    return line.length >= strlen(prefix) && memcmp(line.data, prefix, strlen(prefix)) == 0;
}

/* Replies quote armour too, and a signed reply puts "- " before what it has of another's. */
static struct text_span unquote(const char *at, const char *end)
{
    while (at < end && (*at == '>' || *at == ' ' || *at == '\t'))
        at++;
    while (end - at > 1 && at[0] == '-' && at[1] == ' ')
        at += 2;
    while (end > at && end[-1] == ' ')
        end--;
    return (struct text_span){at, (size_t)(end - at)};
}

static bool is_base64(struct text_span line)
{
    for (size_t i = 0; i < line.length; i++) {
        char c = line.data[i];

        if (!g_ascii_isalnum(c) && c != '+' && c != '/' && c != '=')
            return false;
    }
    return true;
}

static bool is_armor_header(struct text_span line)
{
    return memchr(line.data, ':', line.length) != NULL;
}

/* The first character counts the line's bytes. Trailing spaces may be lost, or a checksum added. */
static bool is_uuencoded(const char *line, const char *end)
{
    for (const char *at = line; at < end; at++) {
        if (*at < ' ' || *at > '`')
            return false;
    }
    return line == end || end - line <= 3 + (((*line - ' ') & 63) + 2) / 3 * 4;
}

/* "begin 644 NAME" */
static bool begins_uuencode(struct text_span line)
{
    size_t start = strlen("begin ");
    size_t at = start;

    if (!starts_with(line, "begin "))
        return false;
    while (at < line.length && line.data[at] >= '0' && line.data[at] <= '7')
        at++;
    return at - start >= 3 && at - start <= 4 && at < line.length && line.data[at] == ' ';
}

static bool begin_block(struct armor *armor, const char *start, const char *end)
{
    struct text_span line = unquote(start, end);

    if (starts_with(line, "-----BEGIN PGP SIGNED MESSAGE-----")) {
        armor->state = ARMOR_SIGNED_HEADERS;
    } else if (starts_with(line, "-----BEGIN PGP ") || starts_with(line, "-----BEGIN PKCS7-") ||
               starts_with(line, "-----BEGIN CMS-") ||
               starts_with(line, "-----BEGIN CERTIFICATE")) {
        armor->state = ARMOR_HEADERS;
        armor->ciphertext = line.data == start && starts_with(line, "-----BEGIN PGP MESSAGE");
    } else if (line.data == start && begins_uuencode(line)) {
        armor->state = ARMOR_UUENCODE;
    } else if (line.data == start &&
               (starts_with(line, "=ybegin line=") || starts_with(line, "=ybegin part="))) {
        armor->state = ARMOR_YENC;
    } else {
        return false;
    }
    return true;
}

/* Whether the line belongs to the open block. */
static bool continue_block(struct armor *armor, const char *start, const char *end)
{
    struct text_span line = unquote(start, end);

    switch (armor->state) {
    case ARMOR_NONE:
    case ARMOR_SIGNED_TEXT:
        return false;
    case ARMOR_SIGNED_HEADERS:
        if (starts_with(line, "Hash:"))
            return true;
        armor->state = ARMOR_SIGNED_TEXT;
        return line.length == 0;
    case ARMOR_UUENCODE:
        if (is_uuencoded(start, end))
            return true;
        armor->state = ARMOR_NONE;
        return line.length == strlen("end") && starts_with(line, "end");
    case ARMOR_YENC:
        if (starts_with(line, "=yend "))
            armor->state = ARMOR_NONE;
        return true;
    case ARMOR_HEADERS:
    case ARMOR_DATA:
        break;
    }
    if (line.length == 0 || (armor->state == ARMOR_HEADERS && is_armor_header(line)))
        return true;
    if (!is_base64(line)) {
        armor->state = ARMOR_NONE;
        return starts_with(line, "-----END ");
    }
    armor->state = ARMOR_DATA;
    return true;
}

const char *armor_filter(struct armor *armor, const char *line, const char *end)
{
    if (continue_block(armor, line, end) || begin_block(armor, line, end))
        return NULL;
    if (armor->state == ARMOR_SIGNED_TEXT && end - line > 1 && line[0] == '-' && line[1] == ' ')
        return line + 2;
    return line;
}
