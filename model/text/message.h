/*
 * The streaming message reader: bytes in, text out. It walks MIME, undoes transfer encodings,
 * converts charsets and strips HTML. Chunks may be cut at any byte, and LF and CRLF are alike.
 * It keeps at most settings->limit bytes of text and never the message. Malformed mail is ordinary
 * input: limits and defects show in text.notes, and no call fails.
 *
 * One reader serves one message at a time, on any thread.
 */
#ifndef MODEL_TEXT_MESSAGE_H
#define MODEL_TEXT_MESSAGE_H

#include "model/text/text.h"

struct message;

/* Sees each header of the outermost message, unfolded and trimmed but not decoded. */
typedef void message_observer(void *context, const char *name, const char *value);

/* Copies the settings. Returns NULL when out of memory. */
struct message *message_new(const struct text_settings *settings);
void message_observe(struct message *message, message_observer *observer, void *context);

/* A stored message: headers, blank line, body. A BOM or an mbox "From " line may come first. */
void message_feed(struct message *message, const char *bytes, size_t length);

/* A message that the MTA has already split: every header, then the body. */
void message_feed_header(struct message *message, const char *name, const char *value);
void message_feed_body(struct message *message, const char *bytes, size_t length);

/* True once no further input can change the result. */
bool message_is_full(const struct message *message);

/* The text belongs to the reader, and lasts until it is reset or freed. */
const struct text *message_finish(struct message *message);

/* Ready for another message. Safe to repeat, and in the middle of a message. */
void message_reset(struct message *message);
void message_free(struct message **message);

#endif
