/* Finds data that is dressed as text: PGP and S/MIME armour, and uuencoded and yEnc files. */
#ifndef MODEL_TEXT_ARMOR_H
#define MODEL_TEXT_ARMOR_H

#include <stdbool.h>

/* Starts as all zeros. */
struct armor {
    enum {
        ARMOR_NONE,
        ARMOR_HEADERS,
        ARMOR_DATA,
        ARMOR_SIGNED_HEADERS,
        ARMOR_SIGNED_TEXT,
        ARMOR_UUENCODE,
        ARMOR_YENC,
    } state;
    bool ciphertext; /* the block is the sender's own encrypted text, not a quoted one */
};

/*
 * Judges the next line, given without its LF. Returns where its text starts, or NULL if it has
 * none. Any line of prose ends a block, so one that is never closed hides nothing; but yEnc, whose
 * lines may hold any byte, goes on to its last line.
 */
const char *armor_filter(struct armor *armor, const char *line, const char *end);

/* A quick test that passes most lines. Here `*line` is the LF if the line is empty. */
static inline bool armor_is_plain(const struct armor *armor, const char *line, const char *end)
{
    return armor->state == ARMOR_NONE && *line != 'b' && *line != '=' &&
           (end - line < 2 || (end[-1] != '-' && end[-2] != '-'));
}

#endif
