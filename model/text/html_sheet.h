/*
 * The plain class rules of an HTML part's style sheets: ".name" or "tag.name", outside any @-rule.
 * Since other rules go unseen, a class hides text only by "display: none", but may show it by any
 * declaration.
 */
#ifndef MODEL_TEXT_HTML_SHEET_H
#define MODEL_TEXT_HTML_SHEET_H

#include "model/text/html_style.h"
#include "model/text/html_token.h"
#include "model/text/reading.h"

struct html_rule {
    uint32_t class_hash;
    uint16_t tag_hash; /* 0 for any tag */
    struct html_style style;
};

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
