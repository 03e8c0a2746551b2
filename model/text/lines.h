/*
 * The last stage, which works in place on the newest lines of the text: it drops CRs and armour,
 * and joins the lines of format=flowed (RFC 3676).
 */
#ifndef MODEL_TEXT_LINES_H
#define MODEL_TEXT_LINES_H

#include "model/text/armor.h"
#include "model/text/content.h"

struct lines {
    struct reading *reading;
    size_t done;     /* the text before this offset is final, but for a line that flows on */
    size_t searched; /* and there is no LF from there to here */
    struct armor armor;
    bool flowed;
    bool delete_space;
    bool flows_on; /* the last line ended in a soft break */
    size_t quote_depth;
};

void lines_start(struct lines *lines, struct reading *reading, const struct content *content);

/* Deals with the whole lines added since the last call. `last` ends an unfinished line first. */
void lines_tidy(struct lines *lines, bool last);

#endif
