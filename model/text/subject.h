/* The Subject as its author wrote it, without the [tags] that lists and filters put in front. */
#ifndef MODEL_TEXT_SUBJECT_H
#define MODEL_TEXT_SUBJECT_H

#include "model/text/reading.h"

/* Decodes an unfolded Subject and adds it to the text. */
void subject_read(struct reading *reading, const char *value);

#endif
