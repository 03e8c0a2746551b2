/*
 * Header fields in memory, split as Postfix splits them. A field is a name of printable ASCII,
 * optional blanks and a colon, with every following line that begins with a blank. Any other line
 * ends the header block. Lines end at LF; CRs before it belong to the line end, and any other CR
 * counts as a blank. Nothing here allocates.
 */
#ifndef MODEL_TEXT_HEADER_H
#define MODEL_TEXT_HEADER_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum {
    HEADER_COLON_LIMIT = 2048, /* Postfix looks for the colon in this much of a line */
};

/* Points into the caller's bytes. */
struct header_field {
    const char *start; /* of the name, and so of the field */
    size_t length;     /* of the whole field, with its last line end if it has one */
    size_t name_length;
    const char *value; /* all that follows the colon, folds and line end included */
    size_t value_length;
};

/* Returns where a stored message's first field would be: after a BOM and an mbox "From " line. */
const char *header_block_start(const char *bytes, const char *end);

/*
 * Takes the field at `*cursor` and moves past it. At the end of the block, returns false and leaves
 * `*cursor` at the blank line, at the first line that is no header, or at `end`. A field that
 * reaches `end` may go on in bytes that the caller has not read yet.
 */
bool header_field_next(const char **cursor, const char *end, struct header_field *field_r);

/* Compares the name, ignoring ASCII case. Inline, since the length alone tells most names apart. */
static inline bool header_field_is(const struct header_field *field, const char *name)
{
    return field->name_length == strlen(name) && (*field->start | 0x20) == (*name | 0x20) &&
           g_ascii_strncasecmp(field->start, name, field->name_length) == 0;
}

/*
 * Writes the value as one trimmed, terminated line, and returns its length. A NUL ends its line.
 * `line_r` needs room for length + 1 bytes, and may be `value` itself.
 */
size_t header_unfold(const char *value, size_t length, char *line_r);

/* The pieces that a streaming splitter needs. */

enum header_line {
    HEADER_LINE_FIELD,     /* begins a field */
    HEADER_LINE_FOLD,      /* goes on with the field before it, if there is one */
    HEADER_LINE_BLANK,     /* ends the block, and is not part of the body */
    HEADER_LINE_OTHER,     /* ends the block, and begins the body */
    HEADER_LINE_UNDECIDED, /* the bytes ran out too soon to tell */
};

/* Judges a line by its first bytes. For a field, fills in all that does not need its end. */
enum header_line header_line_kind(const char *line, const char *end, struct header_field *field_r);

/* Whether a line begins like an mbox separator, quoted or not, and is no field. */
bool header_line_is_envelope(const char *line, const char *end);

const char *header_skip_bom(const char *bytes, const char *end);

/* Turns each CR into a space, as Postfix does within any line. */
void header_blank_returns(char *bytes, const char *end);

static inline bool header_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

#endif
