/* A header block that arrives in pieces, split by the rules of header.h. */
#ifndef MODEL_TEXT_HEADER_STREAM_H
#define MODEL_TEXT_HEADER_STREAM_H

#include "model/text/header.h"
#include "model/text/reading.h"

struct header_handler {
    /* Asked with the name alone, so that other fields are never copied. */
    bool (*wants)(void *context, const struct header_field *field);
    /* Name and value are terminated; the value is unfolded, trimmed and cut to its limit. */
    void (*take)(void *context, const struct header_field *field);
};

/* All zeros before its first start. */
struct header_stream {
    struct reading *reading;
    const struct header_handler *handler;
    void *context;
    struct buffer line;  /* the start of a line, until there is enough to judge it */
    struct buffer field; /* a wanted field: name, NUL, value so far */
    size_t name_length;
    size_t line_count;
    bool copying;   /* the value is wanted, and has not met its limit */
    bool after_nul; /* Postfix drops the rest of this line */
    bool mid_line;  /* the line has been judged, and its end is still to come */
    bool ended;
};

void header_stream_start(struct header_stream *stream, struct reading *reading,
                         const struct header_handler *handler, void *context);

/*
 * Reads up to the end of the block and returns where it stopped. Once `ended` is set, the body is
 * whatever is left in `line`, and then the bytes from there on.
 */
const char *header_stream_feed(struct header_stream *stream, const char *bytes, const char *end);

/* Takes a whole field that the MTA has split off. */
void header_stream_feed_field(struct header_stream *stream, const char *name, const char *value);

/* Ends the block where the input has no line to end it. */
void header_stream_finish(struct header_stream *stream);
void header_stream_free(struct header_stream *stream);

#endif
