/* HTML character references, by number or by one of the names that libxml2 knows. */
#ifndef MODEL_TEXT_HTML_ENTITY_H
#define MODEL_TEXT_HTML_ENTITY_H

#include "model/text/reading.h"

/*
 * Decodes what followed an '&': a '#' or not, then letters and digits. `closed` says that a ';'
 * came next. Returns how many bytes of it stand for the character in `*code_r`; 0 if none do.
 */
size_t html_entity_decode(struct reading *reading, const char *name, bool closed, uint32_t *code_r);

#endif
