#include "trainer/base/safe_text.h"

#include <stdbool.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

static bool moves_the_cursor(gunichar c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static void append_text(GString *out, const char *text, bool json)
{
    while (*text != '\0') {
        size_t plain = 0;
        gunichar c;

        while (g_ascii_isprint(text[plain]) && text[plain] != '"' && text[plain] != '\\')
            plain++;
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (*text == '\0')
            return;

        c = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(c)) {
            g_string_append_unichar(out, REPLACEMENT_CHARACTER);
            text++;
            continue;
        }
        if (json && (moves_the_cursor(c) || c == '"' || c == '\\'))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, moves_the_cursor(c) ? REPLACEMENT_CHARACTER : c);
        text = g_utf8_next_char(text);
    }
}

void safe_text_append(GString *out, const char *text)
{
    append_text(out, text, false);
}

char *safe_text(const char *text)
{
    GString *out = g_string_new(NULL);

    safe_text_append(out, text);
    return g_string_free(out, FALSE);
}

void safe_text_append_json(GString *out, const char *text)
{
    g_string_append_c(out, '"');
    append_text(out, text, true);
    g_string_append_c(out, '"');
}
