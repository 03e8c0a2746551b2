#include "config/training_settings.h"

#include <glib.h>
#include <string.h>

#include "config/mail_settings.h"
#include "model/score/abcs.h"
#include "model/score/verdict.h"

static const char *name_problem(const char *name)
{
    if (name[0] == '\0')
        return "is empty";
    if (strlen(name) > CATEGORY_NAME_LIMIT)
        return "is longer than 255 bytes";
    if (g_ascii_strcasecmp(name, UNSURE_NAME) == 0)
        return "is reserved";
    for (const char *at = name; *at != '\0'; at = g_utf8_next_char(at)) {
        GUnicodeType type = g_unichar_type(g_utf8_get_char(at));

        if (type == G_UNICODE_CONTROL || type == G_UNICODE_LINE_SEPARATOR ||
            type == G_UNICODE_PARAGRAPH_SEPARATOR)
            return "holds a control character";
    }
    return NULL;
}

char *category_name_normalise(const char *name, const char **problem_r)
{
    g_autofree char *normal = NULL;

    if (!g_utf8_validate(name, -1, NULL)) {
        *problem_r = "is not UTF-8";
        return NULL;
    }
    normal = g_strstrip(g_utf8_normalize(name, -1, G_NORMALIZE_NFC));
    *problem_r = name_problem(normal);
    return *problem_r == NULL ? g_steal_pointer(&normal) : NULL;
}

static bool check_category(const char *text, struct failure *failure)
{
    const char *problem;
    g_autofree char *name = category_name_normalise(text, &problem);

    return name != NULL ||
           fail(failure, EX_CONFIG, "expected a category's name, but \"%s\" %s", text, problem);
}

const struct config_key category_keys[] = {
    {CONFIG_KEY(category_settings, header, KEY_STRING), .check = check_header_name},
    {CONFIG_KEY(category_settings, include, KEY_LIST)},
    {CONFIG_KEY(category_settings, exclude, KEY_LIST)},
    {CONFIG_KEY(category_settings, rename, KEY_MAP), .check = check_category, .fold_names = true},
    {0},
};

const struct training_settings training_defaults = {
    .inbox = INBOX_LEFT, .keep_versions = 5, .time_limit = 1800};

static const char *const inbox_uses[] = {"skip", "left", "unsorted", NULL};

const struct config_key training_keys[] = {
    {CONFIG_KEY(training_settings, inbox, KEY_CHOICE), .choices = inbox_uses},
    {CONFIG_KEY(training_settings, max_age_days, KEY_INTEGER), .max = 100 * 365},
    {CONFIG_KEY(training_settings, max_messages, KEY_INTEGER)},
    {CONFIG_KEY(training_settings, keep_versions, KEY_INTEGER), .min = 2, .max = 1000},
    {CONFIG_KEY(training_settings, jobs, KEY_INTEGER), .max = 64},
    {CONFIG_KEY(training_settings, time_limit, KEY_INTEGER)},
    {CONFIG_KEY(training_settings, group, KEY_STRING)},
    {0},
};

static const char *const weighting_names[] = {"auto", "counts", NULL};
static const char *const rule_names[] = {"signed", "max", "l2", "residual", NULL};

const struct fit_settings fit_defaults = {
    .imcm_unit_rows = true,
    .sr_solver = true,
    .context = true,
    .sr_sparse_steps = 1,
};

const struct config_key fit_keys[] = {
    {CONFIG_KEY(fit_settings, weighting, KEY_CHOICE), .choices = weighting_names},
    {CONFIG_KEY(fit_settings, vocabulary, KEY_INTEGER)},
    {CONFIG_KEY(fit_settings, stop_words, KEY_INTEGER)},
    {CONFIG_KEY(fit_settings, imcm_rank, KEY_INTEGER), .max = 1024},
    {CONFIG_KEY(fit_settings, imcm_votes, KEY_INTEGER), .max = INT8_MAX},
    {CONFIG_KEY(fit_settings, imcm_topic_count, KEY_INTEGER)},
    {CONFIG_KEY(fit_settings, imcm_unit_rows, KEY_BOOL)},
    {CONFIG_KEY(fit_settings, sr_rule, KEY_CHOICE), .choices = rule_names},
    {CONFIG_KEY(fit_settings, sr_whole_dictionary, KEY_BOOL)},
    {CONFIG_KEY(fit_settings, sr_solver, KEY_BOOL)},
    {CONFIG_KEY(fit_settings, context, KEY_BOOL)},
    {CONFIG_KEY(fit_settings, sr_sparse_steps, KEY_INTEGER), .max = ABCS_STEP_LIMIT},
    {0},
};
