/* The CSS that plainly hides text, or shows it again: declarations, and style sheets. */
#ifndef MODEL_TEXT_HTML_STYLE_H
#define MODEL_TEXT_HTML_STYLE_H

#include "model/text/reading.h"

/* A name or a declaration that arrives a byte at a time. What does not fit is dropped. */
struct html_token {
    char text[40];
    size_t length;
};

static inline bool html_is_space(char c)
{
    return (unsigned char)c <= ' ';
}

static inline char html_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

static inline bool html_token_is_full(const struct html_token *token)
{
    return token->length == sizeof(token->text) - 1;
}

static inline void html_token_add(struct html_token *token, char c)
{
    if (!html_token_is_full(token))
        token->text[token->length++] = c;
}

/* Empties the token. The string lasts until the next byte is added. */
static inline const char *html_token_take(struct html_token *token)
{
    token->text[token->length] = '\0';
    token->length = 0;
    return token->text;
}

enum html_look {
    LOOK_GONE = 1 << 0,      /* no descendant can undo it */
    LOOK_INVISIBLE = 1 << 1, /* visibility: hidden */
    LOOK_TINY = 1 << 2,      /* font-size: 0 */
    LOOK_PREFORMATTED = 1 << 3,
    LOOK_UNDISPLAYED = 1 << 4, /* display: none */
    LOOK_FLAT = 1 << 5,        /* no height or no width */
    LOOK_CLIPPED = 1 << 6,     /* overflow: hidden */

    LOOK_HIDDEN = LOOK_GONE | LOOK_INVISIBLE | LOOK_TINY,
    LOOK_INHERITED = LOOK_HIDDEN | LOOK_PREFORMATTED,
};

/* A change of look. All zeros changes nothing. */
struct html_style {
    uint8_t on;
    uint8_t off;
};

/* The change that `earlier` and then `later` make together. */
static inline struct html_style html_style_join(struct html_style earlier, struct html_style later)
{
    return (struct html_style){(uint8_t)((earlier.on & ~later.off) | later.on),
                               (uint8_t)(earlier.off | later.off)};
}

/* `declaration` is "property:value", in lower case and without blanks. */
struct html_style html_style_of(const char *declaration);

/* The look of an element with this style, within one that looks like `outer`. */
unsigned html_style_apply(struct html_style style, unsigned outer);

struct html_rule {
    uint32_t class_hash;
    uint16_t tag_hash; /* 0 for any tag */
    struct html_style style;
};

/*
 * The plain class rules of an HTML part's style sheets: ".name" or "tag.name", outside any @-rule.
 * Since other rules go unseen, a class hides text only by "display: none", but may show it by any
 * declaration.
 */
struct html_sheet {
    size_t bytes_read;
    size_t count;
    struct html_rule rules[SHEET_RULE_LIMIT];

    /* Within one style element. */
    size_t selectors; /* of the rule being read; they follow the first `count` rules */
    struct html_style style;
    struct html_token token;
    unsigned depth; /* of braces */
    bool in_comment;
    char previous;
};

/* Forgets all rules. */
void html_sheet_start(struct html_sheet *sheet);

/* These take the content of a style element. */
void html_sheet_feed(struct html_sheet *sheet, struct reading *reading, const char *at,
                     const char *end);
void html_sheet_end(struct html_sheet *sheet);

/* What one class does to an element. Both names come in lower case. */
struct html_style html_sheet_find(const struct html_sheet *sheet, struct reading *reading,
                                  const char *tag, const char *class_name);

#endif
