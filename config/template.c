#include "config/template.h"

#include <glob.h>
#include <string.h>

#define USER "{user}"
#define DOMAIN "{domain}"

/* The length of the placeholder at `text`, or 0. */
static size_t placeholder_length(const char *text)
{
    if (g_str_has_prefix(text, USER))
        return strlen(USER);
    return g_str_has_prefix(text, DOMAIN) ? strlen(DOMAIN) : 0;
}

bool template_check(const char *text, struct failure *failure)
{
    const char *brace = strchr(text, '{');
    bool valid = brace != NULL;

    for (; brace != NULL; brace = strchr(brace + 1, '{'))
        valid = valid && placeholder_length(brace) > 0;
    return valid || fail(failure, EX_CONFIG,
                         "expected a path with " USER ", " DOMAIN " or both, not \"%s\"", text);
}

bool template_same_placeholders(const char *one, const char *other)
{
    return (strstr(one, USER) == NULL) == (strstr(other, USER) == NULL) &&
           template_has_domain(one) == template_has_domain(other);
}

bool template_has_domain(const char *template)
{
    return strstr(template, DOMAIN) != NULL;
}

bool template_fits(const char *template, const char *path)
{
    size_t literal = strcspn(template, "{");

    if (strncmp(template, path, literal) != 0)
        return false;
    template += literal;
    path += literal;
    if (*template == '\0')
        return *path == '\0';
    for (size_t width = strcspn(path, "/"); width > 0; width--) {
        if (template_fits(template + MAX(placeholder_length(template), 1), path + width))
            return true;
    }
    return false;
}

static bool is_plain_name(const char *name)
{
    for (const char *c = name; *c != '\0'; c++) {
        if (*c == '/' || g_ascii_iscntrl(*c))
            return false;
    }
    return name[0] != '\0' && name[0] != '.';
}

bool template_expand(const char *template, const struct address *address, char path_r[PATH_MAX])
{
    size_t length = 0;

    while (*template != '\0') {
        size_t taken = placeholder_length(template);
        const char *part = template;
        size_t width = 1;

        if (taken > 0) {
            part = g_str_has_prefix(template, USER) ? address->user : address->domain;
            width = strlen(part);
            if (!is_plain_name(part))
                return false;
        }
        if (length + width >= PATH_MAX)
            return false;
        memcpy(path_r + length, part, width);
        length += width;
        template += MAX(taken, 1);
    }
    path_r[length] = '\0';
    return true;
}

/* A glob finds the paths, and a regular expression takes the address back out of each. */
static void translate(const char *template, GString *wildcard, GString *expression)
{
    while (*template != '\0') {
        size_t taken = placeholder_length(template);

        if (taken > 0) {
            const char *name = g_str_has_prefix(template, USER) ? "user" : "domain";
            g_autofree char *group = g_strdup_printf("(?<%s>", name);

            g_string_append_c(wildcard, '*');
            if (strstr(expression->str, group) != NULL)
                g_string_append_printf(expression, "\\k<%s>", name);
            else
                g_string_append_printf(expression, "%s[^/]+)", group);
        } else {
            g_string_append_printf(wildcard, "%s%c", strchr("*?[\\", *template) ? "\\" : "",
                                   *template);
            g_string_append_printf(expression, "\\x%02x", (unsigned char)*template);
        }
        template += MAX(taken, 1);
    }
}

static struct template_match *take_apart(const GRegex *regex, const char *path)
{
    g_autoptr(GMatchInfo) found = NULL;

    if (!g_regex_match(regex, path, 0, &found))
        return NULL;
    g_autofree char *user = g_match_info_fetch_named(found, "user");
    g_autofree char *domain = g_match_info_fetch_named(found, "domain");
    g_autofree char *address = g_strconcat(user != NULL ? user : "", "@", domain, NULL);
    struct template_match match = {0};

    /* No recipient leads to such a name, and it must not pass for the user before the "+". */
    if (strpbrk(address, "+\"\\") != NULL || !address_parse(address, &match.address))
        return NULL;
    g_strlcpy(match.path, path, sizeof(match.path));
    return g_memdup2(&match, sizeof(match));
}

GPtrArray *template_matches(const char *template)
{
    g_autoptr(GString) wildcard = g_string_new(NULL);
    g_autoptr(GString) expression = g_string_new("^");
    GPtrArray *matches = g_ptr_array_new_with_free_func(g_free);
    glob_t paths = {0};

    translate(template, wildcard, expression);
    g_string_append(expression, "\\z");
    g_autoptr(GRegex) regex = g_regex_new(expression->str, G_REGEX_RAW, 0, NULL);

    if (regex != NULL && glob(wildcard->str, 0, NULL, &paths) == 0) {
        for (size_t i = 0; i < paths.gl_pathc; i++) {
            struct template_match *match = take_apart(regex, paths.gl_pathv[i]);

            if (match != NULL)
                g_ptr_array_add(matches, match);
        }
    }
    globfree(&paths);
    return matches;
}
