/* The CSS declarations that plainly hide text, or show it again. */
#ifndef MODEL_TEXT_HTML_STYLE_H
#define MODEL_TEXT_HTML_STYLE_H

#include <stdint.h>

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

#endif
