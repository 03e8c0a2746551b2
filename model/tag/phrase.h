/* Writes a header value item by item, encoding (RFC 2047) and folding as needed. */
#ifndef MODEL_TAG_PHRASE_H
#define MODEL_TAG_PHRASE_H

#include <stdbool.h>
#include <stddef.h>

#define PHRASE_WORD_OPEN "=?UTF-8?B?"

/* RFC 2047's limit for a line that holds an encoded word. */
enum {
    PHRASE_LINE_WIDTH = 76,
};

struct phrase {
    char *text;          /* the caller's, with TAG_ITEM_SIZE bytes free for each item added */
    const char *newline; /* NULL never folds */
    size_t length;
    size_t column;
    bool ends_encoded;
};

/* `column` is the width of what precedes the value on its first line. */
struct phrase phrase_start(char *text, size_t column, const char *newline);

/* Adds UTF-8 text. Once decoded and unfolded, exactly one space separates it from the last item. */
void phrase_add(struct phrase *phrase, const char *item);

/* The white space before `width` more columns: a space, or a fold if they would not fit. */
void phrase_separate(struct phrase *phrase, size_t width);

/* Whether the text would be lost or misread if written as it is. */
bool phrase_needs_encoding(const char *text);

#endif
