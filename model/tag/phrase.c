#include "model/tag/phrase.h"

#include <glib.h>
#include <string.h>

#define WORD_CLOSE "?="

enum {
    WORD_FRAME = sizeof(PHRASE_WORD_OPEN WORD_CLOSE) - 1,
    WORD_BYTES = 45,      /* the most that fit in an encoded word of 75 characters */
    CHARACTER_WIDTH = 12, /* base64 for a space and the longest character */
};

struct phrase phrase_start(char *text, size_t column, const char *newline)
{
    text[0] = '\0';
    return (struct phrase){.text = text, .newline = newline, .column = column};
}

bool phrase_needs_encoding(const char *text)
{
    const char *c;

    for (c = text; *c != '\0'; c++) {
        if (!g_ascii_isprint(*c) || (c[0] == '=' && c[1] == '?'))
            return true;
    }
    return c > text && (text[0] == ' ' || c[-1] == ' ');
}

static void append(struct phrase *phrase, const char *text)
{
    size_t length = strlen(text);

    memcpy(phrase->text + phrase->length, text, length + 1);
    phrase->length += length;
    phrase->column += length;
}

void phrase_separate(struct phrase *phrase, size_t width)
{
    if (phrase->length == 0)
        return;
    if (phrase->newline != NULL && phrase->column + 1 + width > PHRASE_LINE_WIDTH) {
        append(phrase, phrase->newline);
        phrase->column = 0;
    }
    append(phrase, " ");
}

static size_t encoded_width(size_t bytes)
{
    return WORD_FRAME + (bytes + 2) / 3 * 4;
}

/* How many bytes the next word may hold. Only a value's first word cannot move to a new line. */
static size_t word_capacity(const struct phrase *phrase)
{
    size_t used = phrase->column + WORD_FRAME;

    if (phrase->length > 0 || phrase->newline == NULL || used + CHARACTER_WIDTH > PHRASE_LINE_WIDTH)
        return WORD_BYTES;
    return MIN((PHRASE_LINE_WIDTH - used) / 4 * 3, (size_t)WORD_BYTES);
}

static void append_word(struct phrase *phrase, const unsigned char *bytes, size_t length)
{
    char digits[WORD_BYTES * 2];
    int state = 0;
    int saved = 0;
    size_t count = g_base64_encode_step(bytes, length, FALSE, digits, &state, &saved);

    count += g_base64_encode_close(FALSE, digits + count, &state, &saved);
    digits[count] = '\0';
    phrase_separate(phrase, encoded_width(length));
    append(phrase, PHRASE_WORD_OPEN);
    append(phrase, digits);
    append(phrase, WORD_CLOSE);
}

static void add_encoded(struct phrase *phrase, const char *item)
{
    /* Readers drop the space between two encoded words, so it has to be inside one. */
    size_t spaces = phrase->ends_encoded ? 1 : 0;

    while (*item != '\0') {
        unsigned char bytes[WORD_BYTES] = {' '};
        size_t length = strnlen(item, word_capacity(phrase) - spaces);

        while (length > 1 && (item[length] & 0xc0) == 0x80)
            length--;
        memcpy(bytes + spaces, item, length);
        append_word(phrase, bytes, spaces + length);
        item += length;
        spaces = 0;
    }
}

void phrase_add(struct phrase *phrase, const char *item)
{
    bool encoded = phrase_needs_encoding(item);

    if (encoded) {
        add_encoded(phrase, item);
    } else {
        phrase_separate(phrase, strlen(item));
        append(phrase, item);
    }
    phrase->ends_encoded = encoded;
}
