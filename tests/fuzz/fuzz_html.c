/* Any HTML must give valid UTF-8, and the same whether it comes whole or a byte at a time. */
#include <glib.h>

#include "model/text/html.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *strip(const char *source, size_t length, size_t step)
{
    static const struct text_settings settings = TEXT_SETTINGS_DEFAULT;
    struct reading reading = {0};
    struct html html;

    reading_start(&reading, &settings);
    html_start(&html, &reading);
    for (size_t at = 0; at < length; at += step)
        html_feed(&html, source + at, step);
    html_finish(&html);
    buffer_add_byte(&reading.text, '\0');
    return reading.text.data;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *valid = g_utf8_make_valid((const char *)data, (gssize)size);
    size_t length = strlen(valid);
    g_autofree char *source = g_memdup2(valid, length);
    g_autofree char *whole = strip(source, length, length);
    g_autofree char *bytewise = strip(source, length, 1);

    g_assert_true(g_utf8_validate(whole, -1, NULL));
    g_assert_cmpstr(whole, ==, bytewise);
    return 0;
}
