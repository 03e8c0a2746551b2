#include "model/text/transfer.h"

#include <gmime/gmime.h>
#include <string.h>

#include "model/text/header.h"

/* These two GMime calls use no global state, so they need no g_mime_init(). */
static char *run_gmime(struct transfer *transfer, const char *bytes, size_t length, char *out)
{
    size_t (*step)(const unsigned char *, size_t, unsigned char *, int *, guint32 *) =
        transfer->encoding == TRANSFER_BASE64 ? g_mime_encoding_base64_decode_step
                                              : g_mime_encoding_quoted_decode_step;

    return out + step((const unsigned char *)bytes, length, (unsigned char *)out, &transfer->state,
                      &transfer->saved);
}

/* GMime gives up an unpadded tail only for an '=', and ignores all that follows one. */
static char *end_base64_run(struct transfer *transfer, char *out)
{
    out = run_gmime(transfer, "==", 2, out);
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

            out = run_gmime(transfer, at, (size_t)((padding != NULL ? padding : end) - at), out);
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

/* Finds an '=' that may be a soft break with blanks after it, which GMime would miss. */
static const char *find_loose_equals(const char *at, const char *end)
{
    while ((at = memchr(at, '=', (size_t)(end - at))) != NULL) {
        if (at + 1 == end || header_is_blank(at[1]))
            return at;
        at++;
    }
    return end;
}

static char *decode_quoted(struct transfer *transfer, const char *at, const char *end, char *out)
{
    while (at < end) {
        if (transfer->place == TRANSFER_IN_DATA) {
            const char *equals = find_loose_equals(at, end);

            out = run_gmime(transfer, at, (size_t)(equals - at), out);
            if (equals == end)
                break;
            transfer->place = TRANSFER_AFTER_EQUALS;
            at = equals + 1;
        } else if (header_is_blank(*at)) {
            transfer->place = TRANSFER_AFTER_BLANKS;
            at++;
        } else {
            /* With a second blank, GMime cannot take the next byte for part of a bad escape. */
            if (transfer->place == TRANSFER_AFTER_BLANKS && *at != '\n')
                out = run_gmime(transfer, "=  ", 3, out) - 1;
            else
                out = run_gmime(transfer, "=", 1, out);
            transfer->place = TRANSFER_IN_DATA;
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
