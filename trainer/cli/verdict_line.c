/* Written by hand: building each line with Jansson would take longer than reaching the verdict. */
#include "trainer/cli/verdict_line.h"

#include <math.h>

#include "trainer/base/safe_text.h"

enum {
    LEADERS_SHOWN = 3
};

struct verdict_lines {
    bool json;
    size_t count;
    GString *names[]; /* safe to print, and quoted for JSON */
};

struct verdict_lines *verdict_lines_new(const struct model *model, bool json)
{
    size_t count = model_category_count(model);
    struct verdict_lines *lines = g_malloc(sizeof(*lines) + count * sizeof(GString *));

    lines->json = json;
    lines->count = count;
    for (size_t i = 0; i < count; i++) {
        lines->names[i] = g_string_new(NULL);
        if (json)
            safe_text_append_json(lines->names[i], model_category_name(model, (int)i));
        else
            safe_text_append(lines->names[i], model_category_name(model, (int)i));
    }
    return lines;
}

static void append_name(GString *out, const struct verdict_lines *lines, int category,
                        const char *otherwise)
{
    if (category == NO_CATEGORY)
        g_string_append(out, otherwise);
    else
        g_string_append_len(out, lines->names[category]->str, (gssize)lines->names[category]->len);
}

static void append_share(GString *out, double share, int places)
{
    uint64_t scale = 1;
    uint64_t scaled;

    for (int i = 0; i < places; i++)
        scale *= 10;
    scaled = (uint64_t)lround(share * (double)scale);
    digits_append(out, scaled / scale, 1);
    g_string_append_c(out, '.');
    digits_append(out, scaled % scale, places);
}

static int tagged_category(const struct verdict *verdict)
{
    return verdict->doubt == DOUBT_NONE ? verdict->best : NO_CATEGORY;
}

static void append_json(const struct verdict_lines *lines, const char *source,
                        const struct verdict *verdict, GString *out)
{
    unsigned notes = verdict->notes;
    const char *separator = "";

    g_string_append(out, "{\"source\":");
    safe_text_append_json(out, source);
    g_string_append(out, ",\"category\":");
    append_name(out, lines, tagged_category(verdict), "null");
    g_string_append(out, ",\"best\":");
    append_name(out, lines, verdict->best, "null");
    g_string_append(out, ",\"confidence\":");
    append_share(out, verdict->confidence, 6);
    g_string_append(out, ",\"reason\":");
    if (verdict->doubt == DOUBT_NONE)
        g_string_append(out, "null");
    else
        safe_text_append_json(out, doubt_name(verdict->doubt));
    g_string_append(out, ",\"limits\":[");
    for (const char *limit; (limit = limit_name_next(&notes)) != NULL; separator = ",")
        safe_text_append_json(g_string_append(out, separator), limit);
    g_string_append(out, "],\"votes\":{");
    for (size_t i = 0; i < lines->count; i++) {
        if (i > 0)
            g_string_append_c(out, ',');
        append_name(out, lines, (int)i, "");
        g_string_append_c(out, ':');
        digits_append(out, verdict->votes[i], 1);
    }
    g_string_append(out, "}}\n");
}

static void append_columns(const struct verdict_lines *lines, const char *source,
                           const struct verdict *verdict, GString *out)
{
    int leaders[LEADERS_SHOWN];
    size_t count = verdict_leaders(verdict, leaders, LEADERS_SHOWN);
    unsigned notes = verdict->notes;
    const char *separator = "\tlimit=";

    safe_text_append(out, source);
    g_string_append_c(out, '\t');
    append_name(out, lines, tagged_category(verdict), UNSURE_NAME);
    g_string_append_c(out, '\t');
    append_share(out, verdict->confidence, 2);
    g_string_append_c(out, '\t');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        append_name(out, lines, leaders[i], "");
        g_string_append_c(out, '=');
        digits_append(out, verdict->votes[leaders[i]], 1);
    }
    if (verdict->doubt != DOUBT_NONE) {
        g_string_append(g_string_append(out, "\treason="), doubt_name(verdict->doubt));
        separator = "; limit=";
    }
    for (const char *limit; (limit = limit_name_next(&notes)) != NULL; separator = ",")
        g_string_append(g_string_append(out, separator), limit);
    g_string_append_c(out, '\n');
}

void verdict_lines_append(const struct verdict_lines *lines, const char *source,
                          const struct verdict *verdict, GString *out)
{
    if (lines->json)
        append_json(lines, source, verdict, out);
    else
        append_columns(lines, source, verdict, out);
}

void verdict_lines_free(struct verdict_lines **lines)
{
    for (size_t i = 0; *lines != NULL && i < (*lines)->count; i++)
        g_string_free((*lines)->names[i], TRUE);
    g_clear_pointer(lines, g_free);
}
