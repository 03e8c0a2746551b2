/* What the stages of the reader share for one message: its text so far, and its limits. */
#ifndef MODEL_TEXT_READING_H
#define MODEL_TEXT_READING_H

#include "model/base/buffer.h"
#include "model/text/text.h"

enum {
    MIME_DEPTH_LIMIT = 32,
    MIME_PART_LIMIT = 1000,
    MIME_BOUNDARY_LIMIT = 250, /* bytes; RFC 2046 allows 70 */
    CHARSET_LABEL_SIZE = 64,
    HEADER_VALUE_LIMIT = 32 * 1024,
    HEADER_LINE_LIMIT = 10000, /* in one header block */
    HTML_DEPTH_LIMIT = 512,
    SHEET_BYTE_LIMIT = 64 * 1024, /* of one part's style sheets, in which rules are looked for */
    SHEET_RULE_LIMIT = 128,
    INPUT_LIMIT_RATIO = 128, /* work allowed per byte of the text limit, or of its default */
};

enum {
    /* Text with fewer may be a mere "view this in your browser" or "this message is encrypted". */
    ENOUGH_LETTERS = 256,
};

/*
 * Input that gives no text would otherwise cost time without bound, so every stage pays for its
 * work. The unit is one byte of unencoded text, and the prices follow each step's worst case.
 */
enum cost {
    COST_BYTE = 1,
    COST_ENCODED_BYTE = 1,   /* in addition, for base64 or quoted-printable */
    COST_CONVERTED_BYTE = 2, /* in addition, for a byte that is not passed on as ASCII */
    COST_HEADER_BYTE = 4,
    COST_HTML_STEP = 3,
    COST_LINE = 8,
    COST_BAD_BYTE = 16,
    COST_TAG = 24,
    COST_DELIMITER = 64,
    COST_ENTITY_NAME = 400,
    COST_CONVERTER = 2000,
    COST_SYSTEM_CONVERTER = 100000, /* the C library may load a module for it */
};

struct reading {
    const struct text_settings *settings;
    struct buffer text;
    size_t body_start;
    unsigned notes;
    unsigned parts;
    size_t work_left;
    char charset[CHARSET_LABEL_SIZE]; /* the first that a text part declared, or empty */
    struct context context;
};

/* `reading` is all zeros or has been used before. `settings` must outlast it. */
void reading_start(struct reading *reading, const struct text_settings *settings);

/* Cuts the text to its limit, between characters. */
void reading_enforce_limit(struct reading *reading);

/* Counts the letters and digits between two offsets, up to `most`. */
size_t reading_count_letters(struct reading *reading, size_t start, size_t end, size_t most);

/* The same, but for those in links. */
size_t reading_count_prose(struct reading *reading, size_t start, size_t end, size_t most);

static inline bool reading_has_words(struct reading *reading)
{
    return reading_count_letters(reading, reading->body_start, reading->text.length, 1) > 0;
}

/* Ciphertext stands at this offset. The message counts as encrypted unless it follows real text. */
void reading_meet_ciphertext(struct reading *reading, size_t offset);

static inline void reading_spend(struct reading *reading, size_t cost)
{
    if (cost > reading->work_left) {
        reading->notes |= NOTE_INPUT_LIMIT;
        cost = reading->work_left;
    }
    reading->work_left -= cost;
}

static inline void reading_check_memory(struct reading *reading, const struct buffer *buffer)
{
    if (buffer->failed)
        reading->notes |= NOTE_NO_MEMORY;
}

/* No more input is looked at. */
static inline bool reading_is_over(const struct reading *reading)
{
    return reading->notes & (NOTE_PART_LIMIT | NOTE_INPUT_LIMIT | NOTE_NO_MEMORY);
}

/* No more text is taken, though the headers of later parts may still give context. */
static inline bool reading_is_full(const struct reading *reading)
{
    return reading_is_over(reading) || (reading->notes & NOTE_TEXT_LIMIT);
}

#endif
