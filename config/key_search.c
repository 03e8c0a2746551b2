#include "config/key_search.h"

#include <glib.h>
#include <string.h>

enum {
    KEY_NAME_LIMIT = 63
};

static char fold(char c)
{
    if (c == '-' || c == ' ')
        return '_';
    return g_ascii_tolower(c);
}

/* Levenshtein's distance from a key's name to what was written. */
static size_t distance(const char *key, const char *name)
{
    size_t length = MIN(strlen(key), KEY_NAME_LIMIT);
    size_t row[KEY_NAME_LIMIT + 1];

    if (strnlen(name, KEY_NAME_LIMIT + 1) > KEY_NAME_LIMIT)
        return SIZE_MAX;
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *name != '\0'; name++) {
        size_t diagonal = row[0]++;

        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (key[i - 1] != fold(*name));

            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

static const struct config_key *nearest(const struct config_key *keys, const char *name,
                                        size_t max_distance)
{
    const struct config_key *best = NULL;
    size_t bound = max_distance + 1;

    for (const struct config_key *key = keys; key->name != NULL; key++) {
        size_t found = distance(key->name, name);

        if (found < bound) {
            best = key;
            bound = found;
        }
    }
    return best;
}

const struct config_key *key_find(const struct config_key *keys, const char *name)
{
    return nearest(keys, name, 0);
}

static char *advise_place(const struct config_key *top, const char *name)
{
    const char *dot = strchr(name, '.');
    char *advice = NULL;

    if (key_find(top, name) != NULL)
        return g_strdup("it belongs at the top level, without indentation");
    /* The last: `models` and `template` come early, and only repeat other sections' keys. */
    for (const struct config_key *section = top; section->name != NULL; section++) {
        const struct config_key *key =
            section->keys == NULL ? NULL : key_find(section->keys, dot == NULL ? name : dot + 1);

        if (key == NULL)
            continue;
        g_free(advice);
        advice = g_strdup_printf("\"%s\" belongs under \"%s:\", indented with spaces", key->name,
                                 section->name);
    }
    return advice;
}

char *key_advice(const struct config_key *top, const struct config_key *keys, const char *name)
{
    const struct config_key *meant = nearest(keys, name, MAX(strlen(name) / 3, 2));
    char *place = advise_place(top, name);

    if (place != NULL)
        return place;
    if (meant != NULL)
        return g_strdup_printf("did you mean \"%s\"?", meant->name);
    GString *list = g_string_new("expected one of ");

    for (const struct config_key *key = keys; key->name != NULL; key++)
        g_string_append_printf(list, "%s%s", key == keys ? "" : ", ", key->name);
    return g_string_free(list, false);
}
