/*
 * A text attachment stands in for a body that has no words. That is known only at the end, so its
 * text is read like any other and then put aside, where it uses none of the text limit.
 */
#ifndef MODEL_TEXT_ATTACHMENT_FALLBACK_H
#define MODEL_TEXT_ATTACHMENT_FALLBACK_H

#include "model/text/reading.h"

/* Starts as all zeros. */
struct stand_in {
    enum {
        STAND_IN_NONE,
        STAND_IN_READING,
        STAND_IN_READY,
    } state;
    size_t start; /* of its text, while it is being read */
    size_t work_before;
    unsigned notes; /* the reading's from before, and then its own */
    struct buffer text;
};

/* Whether to read the attachment that begins now: the first, if no words came before it. */
bool stand_in_begin(struct stand_in *stand_in, struct reading *reading);

/* Whether one is being read and has had its share, of text or of work. */
bool stand_in_is_full(const struct stand_in *stand_in, const struct reading *reading);

/* At the end of any text part. */
void stand_in_put_aside(struct stand_in *stand_in, struct reading *reading);

/* At the end of the message. */
void stand_in_finish(struct stand_in *stand_in, struct reading *reading);

/* Frees its memory, and leaves all zeros. */
void stand_in_clear(struct stand_in *stand_in);

#endif
