/* The version folders of a model folder. Reading them needs no lock. */
#ifndef TRAINER_STORE_VERSIONS_H
#define TRAINER_STORE_VERSIONS_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#define VERSION_PREFIX "version-"
#define VERSION_REPORT "report.json"

struct version {
    char name[32];
    unsigned number;
    bool live;
    json_t *report; /* NULL if it cannot be read */
};

struct version version_numbered(unsigned number);
bool version_is_name(const char *name);

/* The number of the version that the link names, or 0. */
unsigned version_live_number(int model_folder);

/* An array of struct version, oldest first, which the caller unrefs. */
GArray *versions_list(int model_folder);

/* NULL if the link names none of them. */
const struct version *versions_live(const GArray *versions);

/* The report in a version folder: a new object, or NULL. */
json_t *version_read_report(int version_folder);

/* Removes the files that its report lists, and then the folder if that has emptied it. */
void version_remove(int model_folder, const struct version *version);

#endif
