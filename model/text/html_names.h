/* The entity names that HTML5 added and mail uses. libxml2 knows only those of HTML 4. */
#ifndef MODEL_TEXT_HTML_NAMES_H
#define MODEL_TEXT_HTML_NAMES_H

#include <stdbool.h>

enum {
    ENTITY_TEXT_SIZE = 8,
};

/* Writes terminated UTF-8 that folds to the same words as the entity's own characters do. */
bool html_name_decode(const char *name, char text_r[ENTITY_TEXT_SIZE]);

#endif
