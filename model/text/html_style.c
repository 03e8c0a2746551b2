#include "model/text/html_style.h"

#include <glib.h>

#include "model/text/html_elements.h"

unsigned html_style_attribute(unsigned look, const char *name)
{
    if (name[0] == 'h' && strcmp(name, "hidden") == 0)
        return look | LOOK_GONE;
    return look;
}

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

unsigned html_style_declaration(unsigned look, const char *declaration)
{
    const char *size = value_of(declaration, "font-size:");
    const char *visibility = value_of(declaration, "visibility:");

    /* Layouts set a size of zero on a container, and a real one on the text inside it. */
    if (size != NULL)
        return is_zero(size) || value_of(size, "1px") != NULL ? look | LOOK_TINY
                                                              : look & ~LOOK_TINY;
    if (value_of(declaration, "font:") != NULL)
        return is_zero(value_of(declaration, "font:")) ? look | LOOK_TINY : look & ~LOOK_TINY;
    if (visibility != NULL)
        return value_of(visibility, "hidden") != NULL ? look | LOOK_INVISIBLE
                                                      : look & ~LOOK_INVISIBLE;
    if (value_of(declaration, "display:none") != NULL || is_zero(value_of(declaration, "opacity:")))
        return look | LOOK_GONE;
    if (value_of(declaration, "overflow:hidden") != NULL)
        return look | LOOK_CLIPPED;
    if (is_zero(value_of(declaration, "height:")) || is_zero(value_of(declaration, "width:")) ||
        is_zero(value_of(declaration, "max-height:")) ||
        is_zero(value_of(declaration, "max-width:")))
        return look | LOOK_FLAT;
    return look;
}
