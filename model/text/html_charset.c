#include "model/text/html_charset.h"

#include <glib.h>

/* Returns the end of the first `word`, in any letter case, or else `end`. */
static const char *skip_past(const char *at, const char *end, const char *word)
{
    size_t length = strlen(word);

    for (; (size_t)(end - at) >= length; at++) {
        if ((*at | 0x20) == *word && g_ascii_strncasecmp(at, word, length) == 0)
            return at + length;
    }
    return end;
}

static bool take_label(const char *at, const char *end, char *label_r)
{
    size_t length = 0;

    while (at < end && (g_ascii_isspace(*at) || *at == '=' || *at == '"' || *at == '\''))
        at++;
    while (at < end && length < CHARSET_LABEL_SIZE - 1 &&
           (g_ascii_isalnum(*at) || *at == '-' || *at == '_'))
        label_r[length++] = g_ascii_tolower(*at++);
    label_r[length] = '\0';
    /* A tag that could be read as ASCII is not in UTF-16, whatever it says. */
    return length > 0 && !g_str_has_prefix(label_r, "utf-16") && strcmp(label_r, "unicode") != 0;
}

bool html_charset_find(const char *bytes, size_t length, char label_r[CHARSET_LABEL_SIZE])
{
    const char *end = bytes + length;

    for (const char *at = bytes; (at = skip_past(at, end, "<meta")) < end;) {
        const char *tag_end = skip_past(at, end, ">");

        if (take_label(skip_past(at, tag_end, "charset"), tag_end, label_r))
            return true;
        at = tag_end;
    }
    return false;
}
