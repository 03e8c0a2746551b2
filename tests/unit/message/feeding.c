#include "tests/unit/message/feeding.h"

#include <string.h>

enum {
    POSTFIX_RECORD = 2048,
};

typedef void feeder(struct message *message, const char *bytes, size_t length);

static void feed_pieces(struct message *reader, feeder *feed, const char *bytes, size_t length,
                        GRand *random, int longest)
{
    while (length > 0 && !message_is_full(reader)) {
        size_t wanted = (size_t)g_rand_int_range(random, 1, longest + 1);
        size_t size = MIN(wanted, length);
        g_autofree char *piece = g_memdup2(bytes, size);

        feed(reader, piece, size);
        bytes += size;
        length -= size;
    }
}

const struct text *feed_stored(struct message *reader, const GString *mail, GRand *random,
                               int longest)
{
    message_reset(reader);
    feed_pieces(reader, message_feed, mail->str, mail->len, random, longest);
    return message_finish(reader);
}

GString *with_crlf(const GString *mail)
{
    GString *copy = g_string_sized_new(2 * mail->len);

    for (size_t i = 0; i < mail->len; i++) {
        if (mail->str[i] == '\n')
            g_string_append_c(copy, '\r');
        g_string_append_c(copy, mail->str[i]);
    }
    return copy;
}

/* Postfix's rules are written out afresh here, so that they check model/text/header.c. */
static GString *queue_file_lines(const GString *mail)
{
    GString *lines = g_string_sized_new(mail->len + 1);
    size_t returns = 0;

    for (size_t i = 0; i < mail->len; i++) {
        char c = mail->str[i];

        if (c == '\r') {
            returns++;
            continue;
        }
        for (; returns > 0 && c != '\n'; returns--)
            g_string_append_c(lines, ' ');
        returns = 0;
        g_string_append_c(lines, c);
    }
    if (mail->len > 0 && mail->str[mail->len - 1] != '\n')
        g_string_append_c(lines, '\n');
    return lines;
}

static const char *find_colon(const char *line, size_t *name_length_r)
{
    const char *at = line;

    while (g_ascii_isgraph(*at) && *at != ':')
        at++;
    *name_length_r = (size_t)(at - line);
    at += strspn(at, " \t");
    return *name_length_r > 0 && *at == ':' && at - line < POSTFIX_RECORD ? at : NULL;
}

static const char *field_end(const char *at)
{
    do
        at = (const char *)rawmemchr(at, '\n') + 1;
    while (*at == ' ' || *at == '\t');
    return at;
}

/* Each line goes as far as its first NUL. */
static char *join_value(const char *at, const char *end)
{
    GString *value = g_string_new(NULL);

    for (const char *newline; at < end; at = newline + 1) {
        newline = rawmemchr(at, '\n');
        g_string_append_len(value, at, (gssize)strnlen(at, (size_t)(newline - at)));
        if (newline + 1 < end)
            g_string_append_c(value, '\n');
    }
    return g_string_free(value, FALSE);
}

const struct text *feed_behind_postfix(struct message *reader, const GString *mail, GRand *random,
                                       int longest)
{
    g_autoptr(GString) lines = queue_file_lines(mail);
    const char *at = lines->str;
    const char *colon;
    size_t name_length;

    message_reset(reader);
    while ((colon = find_colon(at, &name_length)) != NULL) {
        const char *start = colon + 1 + (colon[1] == ' ');
        g_autofree char *name = g_strndup(at, name_length);

        at = field_end(colon);
        g_autofree char *value = join_value(start, at);
        message_feed_header(reader, name, value);
    }
    g_string_erase(lines, 0, at + (*at == '\n') - lines->str);

    g_autoptr(GString) body = with_crlf(lines);
    feed_pieces(reader, message_feed_body, body->str, body->len, random, longest);
    return message_finish(reader);
}

static bool are_same(const struct text *a, const struct text *b)
{
    for (int i = 0; i < FIELD_COUNT; i++) {
        if (a->fields[i].length != b->fields[i].length ||
            memcmp(a->fields[i].data, b->fields[i].data, a->fields[i].length) != 0)
            return false;
    }
    for (size_t i = 0; i < a->context_count && i < b->context_count; i++) {
        if (a->context[i].key != b->context[i].key || a->context[i].kind != b->context[i].kind)
            return false;
    }
    return a->notes == b->notes && a->is_reply == b->is_reply &&
           a->context_count == b->context_count;
}

static bool is_well_formed(const struct text *text, size_t limit)
{
    size_t total = 0;

    for (int i = 0; i < FIELD_COUNT; i++) {
        const char *at = text->fields[i].data;
        const char *end = at + text->fields[i].length;

        if (memchr(at, '\r', text->fields[i].length) != NULL)
            return false;
        /* GLib takes a NUL for an error. */
        for (; !g_utf8_validate_len(at, (size_t)(end - at), &at); at++) {
            if (*at != '\0')
                return false;
        }
        total += text->fields[i].length;
    }
    for (size_t i = 1; i < text->context_count; i++) {
        const struct context_key *key = &text->context[i];

        for (const struct context_key *before = text->context; before < key; before++) {
            if (before->kind > key->kind || (before->kind == key->kind && before->key == key->key))
                return false;
        }
    }
    return total <= limit && text->context_count <= CONTEXT_LIMIT;
}

/* A BOM or an envelope line belongs to the store, and is never sent to an MTA. */
static bool has_store_prefix(const GString *mail)
{
    const char *start = mail->str + (mail->str[0] == '>');

    return (g_str_has_prefix(start, "From") && start[4] != ':') || mail->str[0] == '\xef';
}

const char *find_disagreement(const struct text_settings *settings, const GString *mail,
                              guint32 seed)
{
    struct message *first = message_new(settings);
    struct message *other = message_new(settings);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) crlf = with_crlf(mail);
    int longest = 1 + (int)(mail->len / 64);
    const char *fault = NULL;

    message_feed(first, mail->str, mail->len);
    const struct text *whole = message_finish(first);
    if (!is_well_formed(whole, settings->limit))
        fault = "the text is not well formed";
    else if (!are_same(whole, feed_stored(other, mail, random, longest)))
        fault = "cuts change the text";
    else if (!are_same(whole, feed_stored(other, crlf, random, 16 * longest)))
        fault = "CRLF changes the text";
    else if (!has_store_prefix(mail) &&
             !are_same(whole, feed_behind_postfix(other, mail, random, 16 * longest)))
        fault = "the milter would see other text";
    message_free(&first);
    message_free(&other);
    return fault;
}
