#include "model/text/transfer.h"

#include <glib.h>
#include <string.h>

#include "model/text/header.h"

static char *step_base64(struct transfer *transfer, const char *bytes, size_t length, char *out)
{
    return out +
           g_base64_decode_step(bytes, length, (guchar *)out, &transfer->state, &transfer->saved);
}

/* GLib gives up an unpadded tail only when it has been padded. */
static char *end_base64_run(struct transfer *transfer, char *out)
{
    out = step_base64(transfer, "==", 2, out);
    *transfer = (struct transfer){.encoding = TRANSFER_BASE64, .place = TRANSFER_AFTER_EQUALS};
    return out;
}

/* A list's plain footer would decode to noise. It begins with a rule, and base64 has none. */
static const char *find_footer(const char *start, const char *end, bool line_start)
{
    size_t length = (size_t)(end - start);

    if (memchr(start, '-', length) == NULL && memchr(start, '_', length) == NULL)
        return end;
    for (const char *at = start; at < end; line_start = *at++ == '\n') {
        if (line_start && (*at == '-' || *at == '_'))
            return at;
    }
    return end;
}

static char *decode_base64_runs(struct transfer *transfer, const char *at, const char *end,
                                char *out)
{
    while (at < end && transfer->place != TRANSFER_ENDED) {
        if (transfer->place == TRANSFER_IN_DATA) {
            const char *padding = memchr(at, '=', (size_t)(end - at));

            out = step_base64(transfer, at, (size_t)((padding != NULL ? padding : end) - at), out);
            if (padding == NULL)
                break;
            out = end_base64_run(transfer, out);
            at = padding + 1;
        } else if (*at == '=' || g_ascii_isspace(*at)) {
            at++;
        } else {
            /* A second run is read, but nothing else that follows the padding. */
            bool more = g_ascii_isalnum(*at) || *at == '+' || *at == '/';
            transfer->place = more ? TRANSFER_IN_DATA : TRANSFER_ENDED;
        }
    }
    return out;
}

static char *decode_base64(struct transfer *transfer, const char *at, const char *end, char *out)
{
    const char *footer = find_footer(at, end, transfer->line_start);

    out = decode_base64_runs(transfer, at, footer, out);
    if (footer < end) {
        out = end_base64_run(transfer, out);
        transfer->place = TRANSFER_ENDED;
    }
    transfer->line_start = at < end && end[-1] == '\n';
    return out;
}

/* Takes a byte that follows an '='. A soft break may have blanks, and a bad escape stays text. */
static char *continue_escape(struct transfer *transfer, char c, char *out)
{
    char first = (char)transfer->saved;
    bool has_first = transfer->place == TRANSFER_IN_ESCAPE;

    transfer->place = TRANSFER_IN_DATA;
    if (has_first && g_ascii_isxdigit(first) && g_ascii_isxdigit(c)) {
        *out++ = (char)(g_ascii_xdigit_value(first) * 16 + g_ascii_xdigit_value(c));
    } else if (has_first) {
        out = mempcpy(out, (char[]){'=', first, c}, 3);
    } else if (c != '\n') {
        transfer->saved = (unsigned char)c;
        transfer->place = header_is_blank(c) ? TRANSFER_AFTER_BLANKS : TRANSFER_IN_ESCAPE;
    }
    return out;
}

static char *decode_quoted(struct transfer *transfer, const char *at, const char *end, char *out)
{
    while (at < end) {
        if (transfer->place == TRANSFER_AFTER_BLANKS && !header_is_blank(*at) && *at != '\n') {
            out = mempcpy(out, "= ", 2);
            transfer->place = TRANSFER_IN_DATA;
        } else if (transfer->place != TRANSFER_IN_DATA) {
            out = continue_escape(transfer, *at++, out);
        } else if (*at == '=') {
            transfer->place = TRANSFER_AFTER_EQUALS;
            at++;
        } else {
            const char *equals = memchr(at, '=', (size_t)(end - at));
            const char *stop = equals != NULL ? equals : end;

            out = mempcpy(out, at, (size_t)(stop - at));
            at = stop;
        }
    }
    return out;
}

size_t transfer_step(struct transfer *transfer, const char *bytes, size_t length, bool last,
                     char *decoded_r)
{
    char *out = decoded_r;

    switch (transfer->encoding) {
    case TRANSFER_NONE:
        out = mempcpy(out, bytes, length);
        break;
    case TRANSFER_BASE64:
        out = decode_base64(transfer, bytes, bytes + length, out);
        if (last)
            out = end_base64_run(transfer, out);
        break;
    case TRANSFER_QUOTED:
        out = decode_quoted(transfer, bytes, bytes + length, out);
        break;
    }
    return (size_t)(out - decoded_r);
}
