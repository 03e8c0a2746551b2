#include "model/text/reading.h"

#include <glib.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

void text_settings_ignore(struct text_settings *settings, const char *header)
{
    if (header == NULL)
        return;

    g_auto(GStrv) names = g_strsplit(settings->headers, ",", -1);
    settings->ignored_context |= (uint8_t)context_header_bit(header, strlen(header));
    memset(settings->headers, 0, sizeof(settings->headers));
    for (char **name = names; *name != NULL; name++) {
        if (g_ascii_strcasecmp(*name, header) == 0)
            continue;
        if (*settings->headers != '\0')
            g_strlcat(settings->headers, ",", sizeof(settings->headers));
        g_strlcat(settings->headers, *name, sizeof(settings->headers));
    }
}

void reading_start(struct reading *reading, const struct text_settings *settings)
{
    buffer_reset(&reading->text);
    reading->settings = settings;
    reading->body_start = 0;
    reading->notes = 0;
    reading->parts = 0;
    reading->work_left = (size_t)MAX(settings->limit, TEXT_LIMIT_DEFAULT) * INPUT_LIMIT_RATIO;
    reading->charset[0] = '\0';
    context_start(&reading->context, settings);
}

size_t reading_count_letters(struct reading *reading, size_t start, size_t end, size_t most)
{
    size_t letters = 0;
    size_t at = start;

    while (at < end && letters < most) {
        UChar32 c;

        U8_NEXT_UNSAFE(reading->text.data, at, c);
        letters += c < 0x80 ? g_ascii_isalnum(c) : u_isalnum(c) != 0;
    }
    reading_spend(reading, (at - start) * COST_CONVERTED_BYTE);
    return letters;
}

/* A link ends at a blank, a bracket or a character of a script that is written without spaces. */
static bool may_be_in_link(unsigned char lead)
{
    return lead < 0x80 ? lead > ' ' && strchr("\"()<>[]", lead) == NULL
                       : lead > 0xc2 && lead < 0xe0;
}

/* Letters mixed with digits are a token, such as the rest of a link that was wrapped. */
static bool is_link(const char *run, const char *end)
{
    bool has_letter = false;
    bool has_digit = false;

    for (const char *at = run; at < end; at++) {
        has_letter |= g_ascii_isalpha(*at);
        has_digit |= g_ascii_isdigit(*at);
        if (*at == '/' || *at == '=' || *at == '@')
            return true;
    }
    return (has_letter && has_digit) || (end - run > 4 && g_ascii_strncasecmp(run, "www.", 4) == 0);
}

size_t reading_count_prose(struct reading *reading, size_t start, size_t end, size_t most)
{
    const char *text = reading->text.data;
    size_t letters = 0;

    for (size_t at = start; at < end && letters < most; start = at) {
        while (at < end && may_be_in_link((unsigned char)text[at]))
            U8_FWD_1_UNSAFE(text, at);
        if (at == start)
            U8_FWD_1_UNSAFE(text, at);
        if (is_link(text + start, text + at))
            reading_spend(reading, (at - start) * COST_CONVERTED_BYTE);
        else
            letters += reading_count_letters(reading, start, at, most - letters);
    }
    return letters;
}

void reading_meet_ciphertext(struct reading *reading, size_t offset)
{
    if (reading_count_letters(reading, reading->body_start, offset, ENOUGH_LETTERS) <
        ENOUGH_LETTERS)
        reading->notes |= NOTE_ENCRYPTED;
}

void reading_enforce_limit(struct reading *reading)
{
    struct buffer *text = &reading->text;

    reading_check_memory(reading, text);
    if (text->length <= reading->settings->limit)
        return;
    text->length = reading->settings->limit;
    while (text->length > 0 && U8_IS_TRAIL(text->data[text->length]))
        text->length--;
    reading->notes |= NOTE_TEXT_LIMIT;
}
