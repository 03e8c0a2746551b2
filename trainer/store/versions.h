/* The version folders of a model folder, and the marks beside them. Reading them needs no lock. */
#ifndef TRAINER_STORE_VERSIONS_H
#define TRAINER_STORE_VERSIONS_H

#include <glib.h>

#include "model/score/model.h"

#define VERSION_PREFIX "version-"
#define VERSION_REPORT "report.json"

struct version {
    char name[32];
    unsigned number;
    bool live;
    char *report; /* its text, which root must not parse; NULL if it cannot be read */
};

#define MARK_PINNED "pinned"       /* a rollback stands, and training is to publish nothing */
#define MARK_REFUSED MODEL_REFUSED /* why the last training published nothing */

struct marks {
    bool pinned;
    char *refused; /* the reason, fit to show, or NULL; the caller frees it with g_free() */
};

struct version version_numbered(unsigned number);
bool version_is_name(const char *name);

/* An array of struct version, oldest first, which the caller unrefs. */
GArray *versions_list(int model_folder);

/* NULL if the link names none of them. */
const struct version *versions_live(const GArray *versions);

/* Removes the files that a trainer writes, and then the folder if that has emptied it. */
void version_remove(int model_folder, const struct version *version);

/* Whether a model is whole, whatever will use it. `path` and the failures are as for model_open().
 */
bool verify_model(const char *path, struct failure *failure);

/* A folder that cannot be read has none. */
struct marks marks_read(const char *model_folder);

#endif
