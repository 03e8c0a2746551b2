#include "config/mail_settings.h"

#include <glib.h>
#include <string.h>

#include "model/text/charset.h"

/* A model that learnt from a filter's verdict would only repeat it. */
static bool is_filter_header(const char *name)
{
    static const char *const marks[] = {
        "mailvane",  "spam",      "bogosity",       "virus",          "amavis",
        "crm114",    "scanned",   "mailscanner",    "barracuda",      "proofpoint",
        "forefront", "x-popfile", "classification", "x-gmail-labels", "authentication-results",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (strstr(name, marks[i]) != NULL)
            return true;
    }
    return false;
}

bool check_header_name(const char *name, struct failure *failure)
{
    for (const char *c = name; *c != '\0'; c++) {
        if (!g_ascii_isgraph(*c) || *c == ':' || *c == '*')
            return fail(failure, EX_CONFIG, "expected a header's name, such as List-Id, not \"%s\"",
                        name);
    }
    return true;
}

static bool parse_headers(const char *text, void *field, struct failure *failure)
{
    static const struct config_key buffer = {CONFIG_KEY(text_settings, headers, KEY_BUFFER)};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    g_auto(GStrv) names = g_strsplit(lower, ",", -1);
    g_autoptr(GString) joined = g_string_new(NULL);

    for (char **item = names; *item != NULL; item++) {
        char *name = g_strstrip(*item);

        if (g_str_has_suffix(name, ":"))
            name[strlen(name) - 1] = '\0';
        if (!check_header_name(name, failure))
            return false;
        if (is_filter_header(name))
            return fail(failure, EX_CONFIG,
                        "\"%s\" holds a filter's verdict, and may not be learnt from", name);
        /* The Subject is always read. */
        if (*name != '\0' && strcmp(name, "subject") != 0)
            g_string_append_printf(joined, "%s%s", joined->len > 0 ? "," : "", name);
    }
    return config_key_parse(&buffer, joined->str, field, failure);
}

static bool check_charset(const char *text, struct failure *failure)
{
    return charset_is_known(text) ||
           fail(failure, EX_CONFIG, "expected a charset such as utf-8 or gb18030, not \"%s\"",
                text);
}

static bool check_prefix(const char *text, struct failure *failure)
{
    return tag_prefix_is_valid(text) ||
           fail(failure, EX_CONFIG,
                "expected letters, digits and hyphens, such as X-Mailvane, not \"%s\"", text);
}

const struct config_key text_keys[] = {
    {CONFIG_KEY(text_settings, limit, KEY_SIZE), .min = TEXT_LIMIT_MIN, .max = TEXT_LIMIT_MAX},
    {CONFIG_KEY(text_settings, charset, KEY_BUFFER), .check = check_charset},
    {CONFIG_KEY(text_settings, headers, KEY_CUSTOM), .parse = parse_headers, .joined = true},
    {CONFIG_KEY(text_settings, keep_subject_tag, KEY_BOOL)},
    {0},
};

const struct config_key tag_keys[] = {
    {CONFIG_KEY(tag_settings, prefix, KEY_BUFFER), .check = check_prefix},
    {CONFIG_KEY(tag_settings, votes, KEY_INTEGER), .max = CATEGORY_LIMIT},
    {CONFIG_KEY(tag_settings, subject_tag, KEY_BOOL)},
    {0},
};

bool mail_settings_agree(const struct text_settings *text, const struct tag_settings *tags,
                         struct failure *failure)
{
    g_auto(GStrv) names = g_strsplit(text->headers, ",", -1);

    if (text->keep_subject_tag && tags->subject_tag)
        return fail(failure, EX_CONFIG,
                    "text.keep_subject_tag would learn from the verdict that headers.subject_tag "
                    "writes; turn one of them off");
    for (char **name = names; *name != NULL; name++) {
        if (tag_recognise(tags, *name, strlen(*name)) != TAG_NOT_OURS)
            return fail(failure, EX_CONFIG,
                        "text.headers: \"%s\" holds our own verdict, and may not be learnt from",
                        *name);
    }
    return true;
}
