/* The Subject as its author wrote it, without the [tags] that lists and filters put in front. */
#ifndef MODEL_TEXT_SUBJECT_H
#define MODEL_TEXT_SUBJECT_H

#include "model/text/reading.h"

enum {
    SUBJECT_TAG_LIMIT = 257, /* bytes, brackets included */
};

/* Decodes an unfolded Subject and adds it to the text. */
void subject_read(struct reading *reading, const char *value);

/* Returns the end of the [tag] at `at`, or NULL. */
const char *subject_tag_end(const char *at, const char *end);

/* Returns the end of a prefix such as "Re:" in any language (a short word and a colon), or NULL. */
const char *subject_prefix_end(const char *at, const char *end);

/*
 * What the messages of a thread share: a decoded Subject without its [tags] and its marks of reply
 * and forwarding. Sets `*is_reply` if the first of those marks is a reply's.
 */
struct text_span subject_topic(struct text_span subject, bool *is_reply);

#endif
