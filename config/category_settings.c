#include "config/category_settings.h"

#include <glib.h>
#include <string.h>

#include "config/mail_settings.h"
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
