/* HTML character references, by number or by name. */
#ifndef MODEL_TEXT_HTML_ENTITY_H
#define MODEL_TEXT_HTML_ENTITY_H

#include "model/text/reading.h"

enum {
    ENTITY_TEXT_SIZE = 8,
};

/*
 * Decodes what followed an '&': a '#' or not, then letters and digits. `closed` says that a ';'
 * came next. Returns how many bytes of it stand for the terminated `text_r`; 0 if none do.
 */
size_t html_entity_decode(struct reading *reading, const char *name, bool closed,
                          char text_r[ENTITY_TEXT_SIZE]);

#endif
