/* The layout of a body: quoted lines, the signature, and PGP's armour. */
#ifndef MODEL_TEXT_SEGMENT_ZONES_H
#define MODEL_TEXT_SEGMENT_ZONES_H

#include "model/text/words.h"

enum armour {
    ARMOUR_NONE,
    ARMOUR_PREAMBLE, /* the headers before signed text */
    ARMOUR_HEADERS,  /* the headers before a signature, a key or ciphertext */
    ARMOUR_DATA,
};

/* Set `line` and `end`, and the rest to zero. The body is folded, and ends in a line break. */
struct zones {
    char *line;
    char *end;
    bool in_signature;
    bool dash_escaped; /* in signed text, where PGP writes "- " before a leading dash */
    enum armour armour;
    unsigned notes;
};

/*
 * Moves `line` past the next lines that share a zone, and returns that zone. Quoting and armour in
 * them are overwritten with spaces.
 */
enum word_zone zones_next(struct zones *zones);

#endif
