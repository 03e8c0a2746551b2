/* From the name of a folder, or the value of a header, to categories. */
#ifndef TRAINER_ARCHIVE_CATEGORIES_H
#define TRAINER_ARCHIVE_CATEGORIES_H

#include <glib.h>

#include "config/training_settings.h"
#include "trainer/archive/names.h"

#define GMAIL_LABELS "X-Gmail-Labels"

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

struct labels {
    GPtrArray *names; /* the caller unrefs it; over LABEL_LIMIT long if there were too many */
    bool unread;
    bool discarded;
};

/* The names in a header's raw value: those in <angle brackets>, or else a list with commas. */
struct labels labels_parse(const char *header, const char *value);

#endif
