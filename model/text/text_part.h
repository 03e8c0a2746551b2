/* One plain, HTML or calendar part, its transfer encoding undone, on its way into the text. */
#ifndef MODEL_TEXT_TEXT_PART_H
#define MODEL_TEXT_TEXT_PART_H

#include "model/text/calendar.h"
#include "model/text/html.h"
#include "model/text/lines.h"

/* All zeros before its first start. */
struct text_part {
    struct reading *reading;
    struct charset charset;
    bool is_html;
    bool is_calendar;
    bool may_declare_charset; /* the headers gave none, and the first block has not come */
    struct buffer source;     /* one block of HTML as UTF-8, or of a calendar's text */
    struct html html;
    struct calendar calendar;
    struct lines lines;
};

void text_part_start(struct text_part *part, struct reading *reading,
                     const struct content *content);

/* After `last`, the part's text is complete, and ends with a line end unless a limit cut it. */
void text_part_feed(struct text_part *part, const char *bytes, size_t length, bool last);

/* Safe to repeat, and in the middle of a part. */
void text_part_reset(struct text_part *part);
void text_part_free(struct text_part *part);

#endif
