/* From the name of a folder, or the value of a header, to categories. */
#ifndef TRAINER_ARCHIVE_CATEGORIES_H
#define TRAINER_ARCHIVE_CATEGORIES_H

#include <glib.h>

#include "config/training_settings.h"
#include "trainer/archive/names.h"

enum {
    LABEL_LIMIT = 64 /* categories that one header may name */
};

/*
 * The category that the settings make of a name, for the caller to g_free(). Returns NULL if there
 * is none, with a reason for the caller to g_free().
 */
char *category_for_name(const struct category_settings *settings, const char *name,
                        enum folder_role role, char **reason_r);

bool category_is_excluded(const struct category_settings *settings, const char *name);

/*
 * The names in a header's raw value, in an array for the caller to unref: those in <angle brackets>
 * if it is `bracketed` and has any, or else a list with commas.
 */
GPtrArray *labels_parse(const char *value, bool bracketed);

#endif
