/* The open elements of an HTML part, as far as they decide what text shows and where it breaks. */
#ifndef MODEL_TEXT_HTML_ELEMENTS_H
#define MODEL_TEXT_HTML_ELEMENTS_H

#include "model/text/html_style.h"

/* Of two breaks in a row, the stronger stands. */
enum html_break {
    BREAK_NONE,
    BREAK_SPACE,
    BREAK_LINE,
    BREAK_PARAGRAPH,
};

struct html_tag {
    char name[16]; /* in lower case, cut to fit, padded with NULs */
    bool closing;
    bool self_closing;
    bool for_some_media; /* it has a media attribute */
    struct html_style by_class;
    struct html_style own;
};

/* Starts with a depth of zero. */
struct html_elements {
    size_t depth;
    uint8_t ids[HTML_DEPTH_LIMIT];
    uint8_t looks[HTML_DEPTH_LIMIT];
};

static inline unsigned html_elements_look(const struct html_elements *elements)
{
    return elements->depth > 0 ? elements->looks[elements->depth - 1] : 0;
}

/*
 * Closes the elements that the name of an opening tag implies are over. Call it before reading
 * the attributes. Returns the element's id, for html_elements_apply().
 */
unsigned html_elements_meet(struct html_elements *elements, struct reading *reading,
                            const struct html_tag *tag);

/* Opens or closes the element, and returns the break that it makes. */
enum html_break html_elements_apply(struct html_elements *elements, struct reading *reading,
                                    const struct html_tag *tag, unsigned id);

/* Whether an element holds neither text nor tags up to its end tag, like a script. */
bool html_element_is_opaque(unsigned id);

#endif
