/* The `categories` section: how an archive's folders or headers become categories. */
#ifndef CONFIG_CATEGORY_SETTINGS_H
#define CONFIG_CATEGORY_SETTINGS_H

/* All zero is the default. Lists end with NULL, and may themselves be NULL. */
struct category_settings {
    char *header;   /* names each message's categories, in place of its folder */
    char **include; /* patterns; when there are any, no other category is read */
    char **exclude; /* patterns */
    char **rename;  /* pattern, new name, pattern, new name, ... */
};

#endif
