/* The one-line files that stand beside a model's versions. Reading them needs no lock. */
#ifndef TRAINER_STORE_MARKS_H
#define TRAINER_STORE_MARKS_H

#include <stdbool.h>

#include "model/score/model.h"

#define MARK_PINNED "pinned"       /* a rollback stands, and training is to publish nothing */
#define MARK_REFUSED MODEL_REFUSED /* why the last training published nothing */

struct marks {
    bool pinned;
    char *refused; /* the reason, fit to show, or NULL; the caller frees it with g_free() */
};

/* A folder that cannot be read has none. */
struct marks marks_read(const char *model_folder);

#endif
