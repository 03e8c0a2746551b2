#include "trainer/archive/header_blocks.h"

#include <glib.h>
#include <string.h>

#include "model/text/header.h"

enum field {
    HAS_ANY = 1 << 0,
    HAS_FROM = 1 << 1,
    HAS_SUBJECT_OR_DATE = 1 << 2,
    HAS_ID = 1 << 3,
    HAS_TYPE = 1 << 4,
    HAS_SENT = 1 << 5, /* as in Outlook's quotations */
};

static enum field field_of(const struct header_field *field)
{
    static const struct {
        const char *name;
        enum field field;
    } fields[] = {
        {"From", HAS_FROM},     {"Subject", HAS_SUBJECT_OR_DATE}, {"Date", HAS_SUBJECT_OR_DATE},
        {"Message-ID", HAS_ID}, {"Content-Type", HAS_TYPE},       {"Sent", HAS_SENT},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (header_field_is(field, fields[i].name))
            return fields[i].field;
    }
    return HAS_ANY;
}

static void end_block(struct header_blocks *blocks)
{
    unsigned fields = blocks->fields;
    bool is_message = (fields & HAS_FROM) && (fields & HAS_SUBJECT_OR_DATE) && !(fields & HAS_SENT);

    if (is_message && !blocks->introduced) {
        blocks->count++;
        blocks->identified += (fields & HAS_ID) != 0;
    }
    if (fields != 0)
        blocks->introduced = !is_message && (fields & HAS_TYPE);
    blocks->fields = 0;
}

/* A boundary, a digest's rule or "Begin forwarded message:", but no closing boundary. */
static bool introduces(const struct header_blocks *blocks)
{
    const char *line = blocks->line;
    bool has_text = false;

    if (blocks->length < 2 || line[0] != line[1] || (line[0] != '-' && line[0] != '_'))
        return blocks->last == ':';
    for (size_t i = 0; i < blocks->length; i++)
        has_text |= g_ascii_isalnum(line[i]);
    return !has_text || blocks->last != '-' || memchr(line, ' ', blocks->length) != NULL;
}

static void end_line(struct header_blocks *blocks)
{
    struct header_field field;
    enum header_line kind = header_line_kind(blocks->line, blocks->line + blocks->length, &field);

    if (kind == HEADER_LINE_FIELD) {
        blocks->fields |= field_of(&field);
    } else if (kind != HEADER_LINE_FOLD || blocks->fields == 0) {
        end_block(blocks);
        if (blocks->last != '\0')
            blocks->introduced = introduces(blocks);
    }
    blocks->length = 0;
    blocks->last = '\0';
}

static void add_to_line(struct header_blocks *blocks, const char *at, const char *end)
{
    size_t taken = MIN((size_t)(end - at), sizeof(blocks->line) - blocks->length);

    memcpy(blocks->line + blocks->length, at, taken);
    blocks->length += taken;
    while (end > at && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    if (end > at)
        blocks->last = end[-1];
}

void header_blocks_feed(struct header_blocks *blocks, const char *bytes, size_t length)
{
    const char *end = bytes + length;
    const char *lf = NULL;

    while (bytes < end) {
        if (lf == NULL || lf < bytes)
            lf = memchr(bytes, '\n', end - bytes);
        if (lf == NULL)
            lf = end;

        const char *cr = memchr(bytes, '\r', lf - bytes);
        const char *stop = cr != NULL ? cr : lf;

        add_to_line(blocks, bytes, stop);
        if (stop < end && !(blocks->after_cr && stop == bytes && *stop == '\n'))
            end_line(blocks);
        blocks->after_cr = cr != NULL;
        bytes = stop < end ? stop + 1 : end;
    }
}
