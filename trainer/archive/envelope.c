#include "trainer/archive/envelope.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* What leads up to the time's first colon. 'a' is a letter, '9' a digit, '_' a digit or space. */
static const char *const date_shapes[] = {
    " aaa aaa _9 99",       " aaa aaa 9 99",       " aaa aaa _9 9",       " aaa aaa 9 9",
    " aaa, _9 aaa 9999 99", " aaa, 9 aaa 9999 99", " aaa aaa _9 9999 99", " aaa aaa 9 9999 99",
    " 9999-99-99 99",       " 9999-99-99T99",
};

static bool fits(char c, char shape)
{
    if (shape == 'a')
        return g_ascii_isalpha(c);
    if (shape == '9' || shape == '_')
        return g_ascii_isdigit(c) || (shape == '_' && c == ' ');
    return c == shape;
}

static bool ends_with_shape(const char *text, size_t length, const char *shape)
{
    size_t left = strlen(shape);

    while (left > 0 && length > 0 && fits(text[length - 1], shape[left - 1])) {
        left--;
        length--;
    }
    return left == 0;
}

/* Minutes, seconds, a zone and a year, in any order, and perhaps UUCP's "remote from". */
static bool is_rest_of_date(const char *at, const char *end)
{
    static const char remote[] = "remote from ";

    for (; at < end; at++) {
        if (!g_ascii_isdigit(*at) && !g_ascii_isupper(*at) &&
            (*at == '\0' || strchr(" :+-().", *at) == NULL))
            return end - at > (ptrdiff_t)strlen(remote) && memcmp(at, remote, strlen(remote)) == 0;
    }
    return true;
}

static bool has_date(const char *line, const char *end)
{
    for (const char *colon = line; (colon = memchr(colon, ':', end - colon)) != NULL; colon++) {
        for (size_t i = 0; i < G_N_ELEMENTS(date_shapes); i++) {
            if (ends_with_shape(line, colon - line, date_shapes[i]))
                return is_rest_of_date(colon, end);
        }
    }
    return false;
}

static bool has_time(const char *line, const char *end)
{
    for (const char *at = line + 1; end - at > 2; at++) {
        if (*at == ':' && ends_with_shape(line, at + 3 - line, "9:99"))
            return true;
    }
    return false;
}

enum envelope envelope_kind(const char *line, size_t length)
{
    const char *end = line + length;
    const char *sender;

    if (length < strlen("From ") || memcmp(line, "From ", strlen("From ")) != 0)
        return ENVELOPE_NONE;
    sender = line + strlen("From ");
    while (end > sender && g_ascii_isspace(end[-1]))
        end--;
    if (has_date(line, end))
        return ENVELOPE_DATED;
    if (end == sender || (end == sender + 1 && *sender == '-'))
        return ENVELOPE_BARE;
    if (memchr(sender, '@', end - sender) != NULL && memchr(sender, ' ', end - sender) == NULL)
        return ENVELOPE_ADDRESS;
    return has_time(line, end) ? ENVELOPE_TIMED : ENVELOPE_OTHER;
}
