/*
 * The lines that a list adds to its mail. They name the list, and so would be learnt in place of
 * its topic, though a new post has none of them. A footer is known by recurring in one category
 * under many senders and subjects, so one sender's notices keep their wording.
 */
#ifndef TRAINER_ARCHIVE_FOOTERS_H
#define TRAINER_ARCHIVE_FOOTERS_H

#include "model/text/text.h"

struct footers;

struct footers *footers_new(void);
void footers_free(struct footers **footers);

/* First note a sample of each category's mail, and then settle, once. */
void footers_note(struct footers *footers, const char *category, const struct text *text);
void footers_settle(struct footers *footers);

/* Takes them out of the body, quoted or not. The new body lasts until the next call. */
void footers_remove(struct footers *footers, struct text *text);

#endif
