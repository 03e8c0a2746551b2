/* The opt-in "[category] " at the front of a Subject. */
#ifndef MODEL_TAG_SUBJECT_PREFIX_H
#define MODEL_TAG_SUBJECT_PREFIX_H

#include "model/tag/tag.h"

/* Tags are looked for in this many bytes at the start of a Subject. */
enum {
    SUBJECT_FRONT_LIMIT = 1024,
};

/* The new value is `front`, then the old value less its first `replaced` bytes. */
struct subject_edit {
    char front[TAG_ITEM_SIZE + SUBJECT_FRONT_LIMIT];
    size_t replaced;
};

/*
 * `subject` is the raw value after "Subject: ", folds and encoded words included, without its final
 * line end; it is empty if the message has none. Tags of the model's categories among the leading
 * "Re:" and "[list]" marks are removed, and the verdict's goes first; unsure mail gets none. No
 * encoded word of the sender's is altered, and a tag that already shows inside one is not repeated.
 * Returns false if the Subject stays as it is.
 */
bool subject_tag(const struct model *model, const struct verdict *verdict, const char *subject,
                 size_t length, const char *newline, struct subject_edit *edit_r);

#endif
