/*
 * HTML to text, in one pass and constant memory. It follows the HTML standard's tokenizer, and
 * keeps no more of the tree than the stack of open elements.
 */
#ifndef MODEL_TEXT_HTML_H
#define MODEL_TEXT_HTML_H

#include "model/text/html_elements.h"

enum html_state {
    HTML_TEXT,
    HTML_ENTITY,
    HTML_TAG_OPEN,
    HTML_TAG_NAME,
    HTML_IN_TAG,
    HTML_ATTRIBUTE,
    HTML_BEFORE_VALUE,
    HTML_VALUE,
    HTML_STYLE_VALUE,
    HTML_CLASS_VALUE,
    HTML_MARKUP, /* after "<!" */
    HTML_COMMENT,
    HTML_DECLARATION, /* or anything else that is skipped up to '>' */
    HTML_OPAQUE,
    HTML_SHEET,
};

struct html {
    struct reading *reading;
    size_t start; /* of this part in the text */
    enum html_state state;
    enum html_break gap; /* owed before the next text */
    struct html_tag tag;
    unsigned tag_id;
    char quote;     /* around the attribute's value, or NUL */
    size_t matched; /* of the sequence that would end the state */
    struct html_token token;
    struct html_elements elements;
    struct html_sheet sheet;
};

void html_start(struct html *html, struct reading *reading);

/* Takes valid UTF-8, and adds what it shows to the reading's text. */
void html_feed(struct html *html, const char *bytes, size_t length);
void html_finish(struct html *html);

#endif
