/*
 * The first line is a category's name and the rest a Subject. Any name must come back out of its
 * header value, and no Subject may keep growing from pass to pass.
 */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "model/tag/subject_prefix.h"
#include "model/text/encoded_words.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* All that tagging asks of a model, so that the input can choose a name. */
struct model {
    const char *names[2];
};

size_t model_category_count(const struct model *model)
{
    return G_N_ELEMENTS(model->names);
}

const char *model_category_name(const struct model *model, int category)
{
    return model->names[category];
}

const char *model_id(const struct model *model)
{
    (void)model;
    return "00000000";
}

static void check_headers(const struct model *model, const struct verdict *verdict)
{
    const struct tag_settings settings = TAG_SETTINGS_DEFAULT;
    struct tag_header header;
    char *decoded;

    for (int kind = 0; kind <= TAG_STATUS; kind++) {
        g_assert_true(tag_format(&settings, kind, model, verdict, "\n", &header));
        for (const char *c = header.value; *c != '\0'; c++)
            g_assert_true(g_ascii_isprint(*c) || (c[0] == '\n' && c[1] == ' '));
    }
    tag_category_value(model->names[1], header.value);
    decoded = encoded_words_decode(header.value, "utf-8");
    /* The decoder makes blanks of some control characters. */
    g_assert_true(strlen(decoded) == strlen(model->names[1]));
    for (size_t i = 0; decoded[i] != '\0'; i++)
        g_assert_true(decoded[i] == model->names[1][i] || g_ascii_iscntrl(model->names[1][i]));
    free(decoded);
}

static void apply_tag(const struct model *model, const struct verdict *verdict, GString *subject)
{
    /* An exact copy, so that reading past the end is noticed. */
    g_autofree char *bytes = g_memdup2(subject->str, MAX(subject->len, 1));
    struct subject_edit edit;

    if (subject_tag(model, verdict, bytes, subject->len, "\n", &edit)) {
        g_assert_true(edit.replaced <= subject->len);
        g_string_prepend(g_string_erase(subject, 0, edit.replaced), edit.front);
    }
}

static void check_subject(const struct model *model, const struct verdict *verdict,
                          const char *bytes, size_t length)
{
    g_autoptr(GString) subject = g_string_new_len(bytes, length);
    size_t tagged_length;

    /* Twice, since removing a tag can change how the malformed words around it decode. */
    apply_tag(model, verdict, subject);
    apply_tag(model, verdict, subject);
    tagged_length = subject->len;
    apply_tag(model, verdict, subject);
    /* A fold may come or go. */
    g_assert_true(subject->len <= tagged_length + strlen("\n"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    const char *line_end = size > 0 ? memchr(text, '\n', size) : NULL;
    size_t length = line_end != NULL ? line_end - text : 0;
    g_autofree char *name = NULL;
    struct model model;
    struct verdict verdict;

    if (length == 0 || length > CATEGORY_NAME_LIMIT || !g_utf8_validate_len(text, length, NULL))
        return 0;
    name = g_strndup(text, length);
    model = (struct model){{"!", name}};
    verdict_init(&verdict, METHOD_COMBINED, DOUBT_NONE, model_category_count(&model));
    verdict.best = verdict.imcm_best = verdict.sr_best = 1;
    verdict.votes[1] = verdict.imcm_votes = verdict.imcm_total = UINT32_MAX;
    check_headers(&model, &verdict);
    check_subject(&model, &verdict, line_end + 1, size - length - 1);
    return 0;
}
