/* The multiparts that are open: their boundaries, and the choice among alternatives. */
#ifndef MODEL_TEXT_MULTIPART_H
#define MODEL_TEXT_MULTIPART_H

#include "model/text/content.h"

enum {
    DELIMITER_SIZE = 2 + MIME_BOUNDARY_LIMIT + 2, /* as much of a line as can matter */
};

struct multipart {
    enum content_kind kind;
    unsigned depth;
    size_t boundary_start;
    size_t boundary_length;
    size_t text_start; /* where its text begins */
    size_t part_start; /* where that of its current part begins */
    size_t letters;    /* in the alternative that is kept */
    size_t prose;      /* and those of them that are not in links */
    bool in_preamble;
    unsigned notes_before; /* the reading's, when it began */
};

/* Starts as all zeros. */
struct multiparts {
    struct multipart open[MIME_DEPTH_LIMIT];
    size_t count;
    struct buffer boundaries;
};

/* `depth` counts the multiparts and messages around it, and is below MIME_DEPTH_LIMIT. */
void multiparts_open(struct multiparts *multiparts, struct reading *reading,
                     const struct content *content, unsigned depth);

/* Returns the first line that starts with "--" or may do so, or `end`. `bytes` is in mid-line. */
const char *multiparts_find_dashes(const char *bytes, const char *end);

/*
 * Looks up a line that starts with "--", given without its LF and cut to DELIMITER_SIZE. Returns
 * the multipart that it belongs to, or NULL.
 */
struct multipart *multiparts_match(struct multiparts *multiparts, const char *line, size_t length,
                                   bool *closing_r);

/* Closes all but the outermost `count`. */
void multiparts_close(struct multiparts *multiparts, struct reading *reading, size_t count);

/* At a delimiter: decides what to keep of the part or preamble that has just ended. */
void multipart_end_part(struct multipart *multipart, struct reading *reading);

/* False among alternatives of which one has given enough text. */
bool multiparts_want_text(const struct multiparts *multiparts);

#endif
