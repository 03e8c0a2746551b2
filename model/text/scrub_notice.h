/*
 * The notice that Mailman's archiver leaves in place of an attachment. It names the list, and is
 * not the author's text. Its wording is translated, so it is known by the shape of its link.
 */
#ifndef MODEL_TEXT_SCRUB_NOTICE_H
#define MODEL_TEXT_SCRUB_NOTICE_H

#include "model/base/buffer.h"

/* Removes each, quoted or not, from the lines that follow the offset `start`. */
void scrub_notices_remove(struct buffer *text, size_t start);

#endif
