#include "model/text/scrub_notice.h"

#include <glib.h>
#include <string.h>

#define FOLDER "/attachments/"
#define RULE "-------------- " /* and then "next part" */

enum {
    LINES_BEFORE_LINK = 8
};

/* The folder is followed by a date and a digest: "20260105/0a1b2c3d/". */
static bool is_archivers_path(const char *at, const char *end)
{
    static const char shape[] = "99999999/ffffffff/";

    for (const char *wanted = shape; *wanted != '\0'; wanted++, at++) {
        if (at == end || !(*wanted == '9'   ? g_ascii_isdigit(*at)
                           : *wanted == 'f' ? g_ascii_isxdigit(*at)
                                            : *at == '/'))
            return false;
    }
    return true;
}

static char *line_start(char *start, const char *within)
{
    char *newline = memrchr(start, '\n', within - start);

    return newline != NULL ? newline + 1 : start;
}

static const char *skip_quoting(const char *line, const char *end)
{
    while (line < end && (*line == '>' || *line == ' '))
        line++;
    return line;
}

/* A notice begins at its rule, or with the body. NULL for a link that an author gave. */
static char *notice_start(char *start, char *link_line, const char *end, bool body_starts)
{
    char *line = link_line;

    for (int count = 0; count < LINES_BEFORE_LINK && line > start; count++) {
        line = line_start(start, line - 1);

        const char *text = skip_quoting(line, end);

        if (*text == '\n')
            return NULL;
        if ((size_t)(end - text) > strlen(RULE) && memcmp(text, RULE, strlen(RULE)) == 0)
            return line;
        if (line == start && body_starts && memmem(line, link_line - line, "...\n", 4) != NULL)
            return line;
    }
    return NULL;
}

void scrub_notices_remove(struct buffer *text, size_t start)
{
    if (text->length == start)
        return;

    char *const body = text->data + start;
    char *const end = text->data + text->length;
    char *out = body;
    char *pending = body; /* neither moved nor dropped yet */

    for (char *at = body, *path; (path = memmem(at, end - at, FOLDER, strlen(FOLDER))) != NULL;) {
        char *searched = at;
        char *newline = memchr(path, '\n', end - path);
        char *notice;

        at = newline != NULL ? newline + 1 : end;
        if (!is_archivers_path(path + strlen(FOLDER), end))
            continue;
        notice = notice_start(searched, line_start(searched, path), end, searched == body);
        if (notice == NULL)
            continue;
        memmove(out, pending, (size_t)(notice - pending));
        out += notice - pending;
        pending = at;
    }
    buffer_remove(text, (size_t)(out - text->data), (size_t)(pending - text->data));
}
