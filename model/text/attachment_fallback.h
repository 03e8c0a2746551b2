/*
 * A text attachment or a calendar is read in place of a body without words. That is known only at
 * the end, so its text is read like any other and then put aside, where it uses none of the limit.
 */
#ifndef MODEL_TEXT_ATTACHMENT_FALLBACK_H
#define MODEL_TEXT_ATTACHMENT_FALLBACK_H

#include "model/text/reading.h"

/* Starts as all zeros. */
struct attachment_fallback {
    enum {
        FALLBACK_NONE,
        FALLBACK_READING,
        FALLBACK_READY,
    } state;
    size_t start; /* of its text, while it is being read */
    size_t work_before;
    unsigned notes; /* the reading's from before, and then its own */
    struct buffer text;
};

/* Whether to read the attachment that begins now: the first, if no words came before it. */
bool attachment_fallback_begin(struct attachment_fallback *fallback, struct reading *reading);

/* Whether one is being read and has had its share, of text or of work. */
bool attachment_fallback_is_full(const struct attachment_fallback *fallback,
                                 const struct reading *reading);

/* At the end of any text part. */
void attachment_fallback_put_aside(struct attachment_fallback *fallback, struct reading *reading);

/* At the end of the message. */
void attachment_fallback_finish(struct attachment_fallback *fallback, struct reading *reading);

/* Frees its memory, and leaves all zeros. */
void attachment_fallback_clear(struct attachment_fallback *fallback);

#endif
