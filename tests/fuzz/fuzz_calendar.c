/* Any calendar must give the same text whole or a byte at a time, and no more than it holds. */
#include <glib.h>
#include <stdint.h>

#include "model/text/calendar.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct buffer read_text(const uint8_t *data, size_t size, size_t step)
{
    struct calendar calendar = {0};
    struct buffer text = {0};

    for (size_t at = 0; at < size; at += step)
        calendar_feed(&calendar, (const char *)data + at, step, &text);
    return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer whole = read_text(data, size, size);
    struct buffer bytewise = read_text(data, size, 1);

    g_assert_cmpmem(whole.data, whole.length, bytewise.data, bytewise.length);
    g_assert_cmpuint(whole.length, <=, size);
    buffer_free(&whole);
    buffer_free(&bytewise);
    return 0;
}
