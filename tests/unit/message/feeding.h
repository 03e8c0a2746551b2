/* The ways in which a message can reach the reader, for tests and fuzzers to compare. */
#ifndef TESTS_UNIT_MESSAGE_FEEDING_H
#define TESTS_UNIT_MESSAGE_FEEDING_H

#include <glib.h>

#include "model/text/message.h"

/* These reset the reader first. The mail comes in pieces of 1 to `longest` bytes. */
const struct text *feed_stored(struct message *reader, const GString *mail, GRand *random,
                               int longest);

/* As a milter is given it, once Postfix has received it. */
const struct text *feed_behind_postfix(struct message *reader, const GString *mail, GRand *random,
                                       int longest);

/* The caller frees the copy. */
GString *with_crlf(const GString *mail);

/*
 * Reads the mail whole, in pieces, with CRLF, and behind Postfix. Returns what went wrong, or NULL
 * if each way gives the same well-formed text.
 */
const char *find_disagreement(const struct text_settings *settings, const GString *mail,
                              guint32 seed);

#endif
