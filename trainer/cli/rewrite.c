#include "trainer/cli/rewrite.h"

#include <string.h>

#include "model/tag/subject_prefix.h"
#include "model/text/header.h"

enum {
    WINDOW_SIZE = 64 * 1024,
    LOOKAHEAD = 8 * 1024, /* enough to judge a line, and to see the front of a Subject */
};

struct rewrite {
    struct spool *spool;
    FILE *output;
    const struct tag_settings *settings;
    const struct model *model;
    const struct verdict *verdict;

    const char *newline;
    bool mid_line; /* the last line that was copied had no end */
    bool wants_subject_tag;
    const char *next;
    const char *end;
    char window[WINDOW_SIZE];
};

/* Brings LOOKAHEAD bytes into view, or all that are left. False at the end of the message. */
static bool look_ahead(struct rewrite *rewrite)
{
    size_t length = (size_t)(rewrite->end - rewrite->next);
    size_t added = 1;

    if (length >= LOOKAHEAD)
        return true;
    memmove(rewrite->window, rewrite->next, length);
    for (; length < LOOKAHEAD && added > 0; length += added)
        added = spool_replay(rewrite->spool, rewrite->window + length, WINDOW_SIZE - length);
    rewrite->next = rewrite->window;
    rewrite->end = rewrite->window + length;
    return length > 0;
}

static void copy_to(struct rewrite *rewrite, const char *stop)
{
    fwrite(rewrite->next, 1, (size_t)(stop - rewrite->next), rewrite->output);
    rewrite->next = stop;
}

static void pass_line(struct rewrite *rewrite, bool keep)
{
    const char *line_end = NULL;

    while (line_end == NULL && look_ahead(rewrite)) {
        line_end = memchr(rewrite->next, '\n', (size_t)(rewrite->end - rewrite->next));
        const char *stop = line_end != NULL ? line_end + 1 : rewrite->end;

        if (keep) {
            copy_to(rewrite, stop);
            rewrite->mid_line = line_end == NULL;
        }
        rewrite->next = stop;
    }
}

static enum header_line next_line_kind(struct rewrite *rewrite, struct header_field *field_r)
{
    if (!look_ahead(rewrite))
        return HEADER_LINE_BLANK;
    return header_line_kind(rewrite->next, rewrite->end, field_r);
}

/* A line, and the lines that continue it. */
static void pass_field(struct rewrite *rewrite, bool keep)
{
    struct header_field unused;

    do
        pass_line(rewrite, keep);
    while (next_line_kind(rewrite, &unused) == HEADER_LINE_FOLD);
}

static void write_header(struct rewrite *rewrite, const char *name, const char *value)
{
    fprintf(rewrite->output, "%s%s: %s%s", rewrite->mid_line ? rewrite->newline : "", name, value,
            rewrite->newline);
    rewrite->mid_line = false;
}

/* What must stay in front of our headers: a BOM, a "From " line, lines that would join them. */
static void copy_preamble(struct rewrite *rewrite)
{
    struct header_field unused;

    look_ahead(rewrite);
    copy_to(rewrite, header_skip_bom(rewrite->next, rewrite->end));
    if (header_line_is_envelope(rewrite->next, rewrite->end))
        pass_line(rewrite, true);
    while (next_line_kind(rewrite, &unused) == HEADER_LINE_FOLD)
        pass_line(rewrite, true);
}

static const char *newline_in_use(const struct rewrite *rewrite)
{
    const char *line_end = memchr(rewrite->next, '\n', (size_t)(rewrite->end - rewrite->next));

    return line_end != NULL && line_end > rewrite->next && line_end[-1] == '\r' ? "\r\n" : "\n";
}

static void write_tags(struct rewrite *rewrite)
{
    struct tag_header header;

    for (int kind = 0; kind < TAG_KIND_COUNT; kind++) {
        if (tag_format(rewrite->settings, kind, rewrite->model, rewrite->verdict, rewrite->newline,
                       &header))
            write_header(rewrite, header.name, header.value);
    }
}

/* Handles the front of the Subject field, and leaves the rest to be copied. */
static void edit_subject(struct rewrite *rewrite)
{
    const char *cursor = rewrite->next;
    struct header_field field;
    struct subject_edit edit;

    rewrite->wants_subject_tag = false;
    header_field_next(&cursor, rewrite->end, &field);
    const char *value = field.value + (field.value_length > 0 && *field.value == ' ');

    while (cursor > value && (cursor[-1] == '\n' || cursor[-1] == '\r'))
        cursor--;
    if (!subject_tag(rewrite->model, rewrite->verdict, value, (size_t)(cursor - value),
                     rewrite->newline, &edit))
        return;
    copy_to(rewrite, field.value);
    fprintf(rewrite->output, " %s", edit.front);
    rewrite->mid_line = true;
    rewrite->next = value + edit.replaced;
}

static void add_missing_subject(struct rewrite *rewrite)
{
    struct subject_edit edit;

    if (rewrite->wants_subject_tag &&
        subject_tag(rewrite->model, rewrite->verdict, "", 0, rewrite->newline, &edit))
        write_header(rewrite, "Subject", edit.front);
    rewrite->wants_subject_tag = false;
}

/* Sieve and procmail read on past a line that is no header, so forgeries there must go too. */
static void copy_headers(struct rewrite *rewrite)
{
    struct header_field field;
    enum header_line kind;

    while ((kind = next_line_kind(rewrite, &field)) != HEADER_LINE_BLANK) {
        bool forged = false;

        if (kind != HEADER_LINE_FIELD)
            add_missing_subject(rewrite);
        else if (rewrite->wants_subject_tag && header_field_is(&field, "Subject"))
            edit_subject(rewrite);
        else
            forged =
                tag_recognise(rewrite->settings, field.start, field.name_length) != TAG_NOT_OURS;
        pass_field(rewrite, !forged);
    }
    add_missing_subject(rewrite);
}

void rewrite_message(struct spool *spool, const struct tag_settings *settings,
                     const struct model *model, const struct verdict *verdict, FILE *output)
{
    struct rewrite rewrite = {
        .spool = spool,
        .output = output,
        .settings = settings,
        .model = model,
        .verdict = verdict,
        .wants_subject_tag = verdict != NULL && settings->subject_tag,
    };

    rewrite.next = rewrite.end = rewrite.window;
    copy_preamble(&rewrite);
    rewrite.newline = newline_in_use(&rewrite);
    if (verdict != NULL)
        write_tags(&rewrite);
    copy_headers(&rewrite);
    while (look_ahead(&rewrite))
        copy_to(&rewrite, rewrite.end);
}
