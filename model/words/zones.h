/* The layout of a body: quoted lines and the signature. */
#ifndef MODEL_WORDS_ZONES_H
#define MODEL_WORDS_ZONES_H

#include "model/words/words.h"

/* The body is folded, and ends in a line break. */
struct zones {
    char *line;
    char *end;
    bool in_signature;
};

/*
 * Moves `line` past the next lines that share a zone, and returns that zone. Their quoting is
 * overwritten with spaces.
 */
enum word_zone zones_next(struct zones *zones);

#endif
