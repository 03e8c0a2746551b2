#include "model/text/html_style.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Returns the value if the declaration starts with `property`, or else NULL. */
static const char *value_of(const char *declaration, const char *property)
{
    bool fits = *declaration == *property && strncmp(declaration, property, strlen(property)) == 0;

    return fits ? declaration + strlen(property) : NULL;
}

static bool is_zero(const char *value)
{
    size_t zeros = value != NULL ? strspn(value, "0.") : 0;

    return zeros > 0 && !g_ascii_isdigit(value[zeros]);
}

static struct html_style turn(enum html_look look, bool on)
{
    return on ? (struct html_style){.on = look} : (struct html_style){.off = look};
}

struct html_style html_style_of(const char *declaration)
{
    const char *value;

    /* Layouts set a size of zero on a container, and a real one on the text inside it. */
    if ((value = value_of(declaration, "font-size:")) != NULL ||
        (value = value_of(declaration, "font:")) != NULL)
        return turn(LOOK_TINY, is_zero(value) || value_of(value, "1px") != NULL);
    if ((value = value_of(declaration, "visibility:")) != NULL)
        return turn(LOOK_INVISIBLE, value_of(value, "hidden") != NULL);
    if ((value = value_of(declaration, "display:")) != NULL)
        return turn(LOOK_UNDISPLAYED, value_of(value, "none") != NULL);
    if (is_zero(value_of(declaration, "opacity:")))
        return turn(LOOK_GONE, true);
    if (value_of(declaration, "overflow:hidden") != NULL)
        return turn(LOOK_CLIPPED, true);
    if (is_zero(value_of(declaration, "height:")) || is_zero(value_of(declaration, "width:")) ||
        is_zero(value_of(declaration, "max-height:")) ||
        is_zero(value_of(declaration, "max-width:")))
        return turn(LOOK_FLAT, true);
    return (struct html_style){0};
}

unsigned html_style_apply(struct html_style style, unsigned outer)
{
    unsigned look = (outer & ~(unsigned)style.off) | style.on;

    if ((look & LOOK_UNDISPLAYED) || ((look & LOOK_FLAT) && (look & LOOK_CLIPPED)))
        look |= LOOK_GONE;
    return look & LOOK_INHERITED;
}
