/* The charset that an HTML document declares for itself. */
#ifndef MODEL_TEXT_HTML_CHARSET_H
#define MODEL_TEXT_HTML_CHARSET_H

#include "model/text/charset.h"

/* Looks for a meta tag with a charset in the first bytes of a document, not yet converted. */
bool html_charset_find(const char *bytes, size_t length, char label_r[CHARSET_LABEL_SIZE]);

#endif
