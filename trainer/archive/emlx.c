#include "trainer/archive/emlx.h"

#include <glib.h>
#include <string.h>

#include "trainer/archive/saved.h"

enum {
    LENGTH_DIGITS_MAX = 10,
    PROPERTIES_LIMIT = 16 * 1024,
    FLAG_READ = 1 << 0,
    FLAG_DELETED = 1 << 1,
    FLAG_DRAFT = 1 << 6,
};

static size_t read_message(struct input *input, char *bytes_r, size_t size)
{
    struct emlx *emlx = input->context;
    struct input *outer = emlx->outer;
    size_t length = input_fill(outer, 1);

    if (length == 0 && outer->error != NULL)
        return input_fail(input, outer->error);
    length = MIN(MIN(length, size), emlx->left);
    memcpy(bytes_r, outer->data, length);
    input_skip(outer, length);
    emlx->left -= length;
    return length;
}

bool emlx_open(struct emlx *emlx, struct input *outer)
{
    size_t length = input_fill(outer, SAVED_FRONT);
    const char *end = outer->data + MIN(length, SAVED_FRONT);
    const char *at = outer->data;

    *emlx = (struct emlx){.outer = outer};
    while (at < end && at - outer->data < LENGTH_DIGITS_MAX && g_ascii_isdigit(*at))
        emlx->left = 10 * emlx->left + (uint64_t)(*at++ - '0');
    while (at < end && (*at == ' ' || *at == '\r'))
        at++;
    if (emlx->left == 0 || at == end || *at++ != '\n' || !saved_has_headers(at, end - at))
        return false;
    input_skip(outer, at - outer->data);
    input_init(&emlx->message, read_message, emlx);
    return true;
}

struct emlx_flags emlx_close(struct emlx *emlx)
{
    input_skip_all(&emlx->message);
    input_clear(&emlx->message);

    size_t length = input_fill(emlx->outer, PROPERTIES_LIMIT);
    g_autofree char *properties = g_strndup(emlx->outer->data, MIN(length, PROPERTIES_LIMIT));
    const char *key = strstr(properties, "<key>flags</key>");
    const char *value = key != NULL ? strstr(key, "<integer>") : NULL;
    uint64_t flags =
        value != NULL ? g_ascii_strtoull(value + strlen("<integer>"), NULL, 10) : FLAG_READ;

    return (struct emlx_flags){!(flags & FLAG_READ), flags & FLAG_DELETED, flags & FLAG_DRAFT};
}
