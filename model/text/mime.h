/* The MIME walk: finds the parts of a body as it streams past, and reads those that hold text. */
#ifndef MODEL_TEXT_MIME_H
#define MODEL_TEXT_MIME_H

#include "model/text/attachment_fallback.h"
#include "model/text/block.h"
#include "model/text/header_stream.h"
#include "model/text/multipart.h"
#include "model/text/signed_data.h"
#include "model/text/text_part.h"

enum mime_state {
    MIME_SKIPPING,
    MIME_HEADERS,
    MIME_TEXT,
    MIME_ENCODED_MESSAGE,
};

/* All zeros before its first start. */
struct mime {
    struct reading *reading;
    struct attachment_fallback *fallback;
    struct multiparts multiparts;
    bool line_start;
    char dashes[DELIMITER_SIZE]; /* the start of a line that may be a delimiter */
    size_t dashes_length;
    bool in_delimiter; /* the rest of this line is ignored */

    /* The current part. */
    enum mime_state state;
    unsigned depth;
    bool wants_subject; /* it is a forwarded message, and its Subject has not come yet */
    bool is_message;
    struct header_stream headers;
    struct content content;
    struct transfer transfer;
    struct signed_data signed_data;
    struct text_part text;
    struct mime *inner; /* walks a signed message, or a forwarded one that is encoded */
    struct block block;
};

/* Begins at the body of a message whose headers gave `content`. */
void mime_start(struct mime *mime, struct reading *reading, struct attachment_fallback *fallback,
                const struct content *content);
void mime_feed(struct mime *mime, const char *bytes, const char *end);

/* True once no further input can change the text or the context. */
bool mime_is_over(const struct mime *mime);
void mime_finish(struct mime *mime);

/* Gives back what an ordinary message would not need. Safe to repeat, and at any point. */
void mime_reset(struct mime *mime);
void mime_free(struct mime *mime);

#endif
