#include "trainer/archive/categories.h"

#include <stdlib.h>
#include <string.h>

#include "model/text/encoded_words.h"

/* Each is closer than the one before. */
enum match {
    MATCH_NONE,
    MATCH_WILDCARD,
    MATCH_EXACT,
};

static enum match match_pattern(const char *pattern, const char *name)
{
    g_autofree char *folded_pattern = name_fold(pattern);
    g_autofree char *folded_name = name_fold(name);

    if (strcmp(folded_pattern, folded_name) == 0)
        return MATCH_EXACT;
    return g_pattern_match_simple(folded_pattern, folded_name) ? MATCH_WILDCARD : MATCH_NONE;
}

static enum match match_list(const struct string_list *patterns, const char *name,
                             const char *new_name)
{
    enum match closest = MATCH_NONE;

    for (size_t i = 0; i < patterns->count; i++) {
        enum match old = match_pattern(patterns->items[i], name);
        enum match new = new_name != name ? match_pattern(patterns->items[i], new_name) : old;

        closest = MAX(closest, MAX(old, new));
    }
    return closest;
}

/* An exact entry, or else the first wildcard. A wildcard never makes a topic of Trash. */
static const char *renamed(const struct string_map *rename, const char *name, enum folder_role role)
{
    const char *new_name = name;

    for (size_t i = 0; i < rename->count; i++) {
        enum match match = match_pattern(rename->pairs[i].name, name);

        if (match == MATCH_EXACT)
            return rename->pairs[i].value;
        if (match == MATCH_WILDCARD && role == ROLE_TOPIC && new_name == name)
            new_name = rename->pairs[i].value;
    }
    return new_name;
}

char *category_for_name(const struct category_settings *settings, const char *name,
                        enum folder_role role, char **reason_r)
{
    const char *new_name = renamed(&settings->rename, name, role);
    enum match included = match_list(&settings->include, name, new_name);
    const char *problem;
    char *category = NULL;

    if (match_list(&settings->exclude, name, new_name) != MATCH_NONE)
        *reason_r = g_strdup("in categories.exclude");
    else if (role != ROLE_TOPIC && new_name == name && included != MATCH_EXACT)
        *reason_r = g_strdup("not a topic");
    else if (settings->include.count > 0 && included == MATCH_NONE)
        *reason_r = g_strdup("not in categories.include");
    else if ((category = category_name_normalise(new_name, &problem)) == NULL)
        *reason_r = g_strconcat("the name ", problem, NULL);
    return category;
}

bool category_is_excluded(const struct category_settings *settings, const char *name)
{
    return match_list(&settings->exclude, name, name) != MATCH_NONE;
}

static void add_label(GPtrArray *labels, char *name)
{
    if (g_strstrip(name)[0] != '\0')
        g_ptr_array_add(labels, name);
    else
        g_free(name);
}

/* A list's identifier means the same in any letter case (RFC 2919). */
static void split_bracketed(GPtrArray *labels, const char *at)
{
    const char *close;

    while ((at = strchr(at, '<')) != NULL && (close = strchr(at, '>')) != NULL) {
        at = (const char *)memrchr(at, '<', close - at) + 1;
        add_label(labels, g_ascii_strdown(at, close - at));
        at = close;
    }
}

static void split_at_commas(GPtrArray *labels, const char *at)
{
    g_autoptr(GString) name = g_string_new(NULL);
    bool quoted = false;

    do {
        if (*at == '"' && quoted && at[1] == '"')
            g_string_append_c(name, *at++);
        else if (*at == '"')
            quoted = !quoted;
        else if (*at != '\0' && (*at != ',' || quoted))
            g_string_append_c(name, *at);
        else {
            add_label(labels, g_strdup(name->str));
            g_string_truncate(name, 0);
        }
    } while (*at++ != '\0');
}

GPtrArray *labels_parse(const char *value, bool bracketed)
{
    GPtrArray *labels = g_ptr_array_new_with_free_func(g_free);
    char *decoded = encoded_words_decode(value, "utf-8");

    if (decoded == NULL)
        g_error("out of memory");
    if (bracketed)
        split_bracketed(labels, decoded);
    if (labels->len == 0)
        split_at_commas(labels, decoded);
    free(decoded);
    return labels;
}
