#include "model/text/encoded_words.h"

#include <glib.h>

#include "model/text/charset.h"
#include "model/text/transfer.h"

enum {
    DECODE_STEP = 256,
};

/* =?label*language?encoding?text?= */
struct encoded_word {
    const char *start;
    const char *end;
    char label[CHARSET_LABEL_SIZE];
    enum transfer_encoding encoding;
    const char *text;
};

/* Reads as far as the text. */
static bool parse_opening(const char *start, struct encoded_word *word_r)
{
    const char *at = start + 2;
    size_t length = 0;

    while (length < sizeof(word_r->label) - 1 && at[length] > ' ' && at[length] != '?')
        length++;
    if (at[length] != '?')
        return false;
    memcpy(word_r->label, at, length);
    word_r->label[length] = '\0';
    *strchrnul(word_r->label, '*') = '\0';

    at += length + 1;
    char letter = g_ascii_tolower(*at);
    if ((letter != 'b' && letter != 'q') || at[1] != '?')
        return false;
    word_r->start = start;
    word_r->encoding = letter == 'b' ? TRANSFER_BASE64 : TRANSFER_QUOTED;
    word_r->text = at + 2;
    return true;
}

static const char *find_pair(const char *at, char first, char second)
{
    while ((at = strchr(at, first)) != NULL && at[1] != second)
        at++;
    return at;
}

static bool find_word(const char *at, struct encoded_word *word_r)
{
    for (; (at = find_pair(at, '=', '?')) != NULL; at++) {
        if (!parse_opening(at, word_r))
            continue;

        /* If this word is never closed then no later one is, so the search stays linear. */
        const char *closing = find_pair(word_r->text, '?', '=');
        if (closing == NULL)
            return false;
        word_r->end = closing + 2;
        return true;
    }
    return false;
}

static void read_word(struct charset *charset, const struct encoded_word *word)
{
    struct transfer transfer = {.encoding = word->encoding};
    const char *end = word->end - 2;

    for (const char *at = word->text; at < end;) {
        char encoded[DECODE_STEP];
        char decoded[DECODE_STEP + TRANSFER_SLACK];
        size_t length = 0;

        for (; at < end && length < sizeof(encoded); at++)
            encoded[length++] = (char)(*at == '_' ? ' ' : *at);
        length = transfer_step(&transfer, encoded, length, at == end, decoded);
        charset_convert(charset, decoded, length, false, &charset->reading->text);
    }
}

static bool are_adjacent(const struct encoded_word *word, const struct encoded_word *next)
{
    return word->end + strspn(word->end, " \t") == next->start;
}

/*
 * Reads `word` and the adjacent words in its charset as one string, since a character may be split
 * between two. Leaves in `word` the next one, if there is one, and in `at_r` what is to be read.
 */
static bool read_run(struct reading *reading, struct encoded_word *word, const char **at_r)
{
    struct charset charset;
    struct encoded_word done;
    bool found;
    bool adjacent;

    charset_open(&charset, word->label, reading);
    do {
        read_word(&charset, word);
        done = *word;
        found = find_word(done.end, word);
        adjacent = found && are_adjacent(&done, word);
    } while (adjacent && g_ascii_strcasecmp(done.label, word->label) == 0);
    charset_convert(&charset, "", 0, true, &reading->text);
    charset_close(&charset);
    *at_r = adjacent ? word->start : done.end;
    return found;
}

static void read_raw(struct reading *reading, const char *bytes, size_t length)
{
    struct charset charset;

    if (length == 0)
        return;
    charset_open(&charset, charset_of_raw_header(reading, bytes, length), reading);
    charset_convert(&charset, bytes, length, true, &reading->text);
    charset_close(&charset);
}

static void blank_controls(char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)MAX((unsigned char)bytes[i], ' ');
}

void encoded_words_read(struct reading *reading, const char *value)
{
    struct encoded_word word;
    size_t start = reading->text.length;
    bool found = find_word(value, &word);

    while (found && !reading_is_full(reading)) {
        read_raw(reading, value, (size_t)(word.start - value));
        found = read_run(reading, &word, &value);
    }
    if (!found)
        read_raw(reading, value, strlen(value));
    if (reading->text.length > start)
        blank_controls(reading->text.data + start, reading->text.length - start);
}

char *encoded_words_decode(const char *value, const char *charset)
{
    struct text_settings settings = {0};
    struct reading reading = {0};

    g_strlcpy(settings.charset, charset, sizeof(settings.charset));
    reading_start(&reading, &settings);
    encoded_words_read(&reading, value);
    buffer_add_byte(&reading.text, '\0');
    if (reading.text.failed || (reading.notes & NOTE_NO_MEMORY))
        buffer_free(&reading.text);
    return reading.text.data;
}
