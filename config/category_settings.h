/* The `categories` section: how an archive's folders or headers become categories. */
#ifndef CONFIG_CATEGORY_SETTINGS_H
#define CONFIG_CATEGORY_SETTINGS_H

#include "config/key.h"

/* All zero is the default. Patterns ignore letter case, and may hold * and ?. */
struct category_settings {
    const char *header;         /* names each message's categories, in place of its folder */
    struct string_list include; /* patterns; when there are any, no other category is read */
    struct string_list exclude; /* patterns */
    struct string_map rename;   /* from a pattern to a name; several may share one name */
};

extern const struct config_key category_keys[];

/*
 * The name trimmed and in NFC, for the caller to g_free(). Returns NULL if it cannot name a
 * category, and says why in words that follow "the name".
 */
char *category_name_normalise(const char *name, const char **problem_r);

#endif
