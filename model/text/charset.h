/* Bytes in a named charset to valid UTF-8. */
#ifndef MODEL_TEXT_CHARSET_H
#define MODEL_TEXT_CHARSET_H

#include <stdbool.h>

/* Whether `label`, in any letter case, can serve as text_settings.charset. */
bool charset_is_known(const char *label);

#endif
