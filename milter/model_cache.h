/*
 * The models in memory, by folder. Each is loaded on first use, replaced when a new version is
 * published, and dropped when its link is removed or, least recently used first, to stay under the
 * memory cap. No file is read
 * with the cache locked, so a load delays only the messages that need that very model.
 */
#ifndef MILTER_MODEL_CACHE_H
#define MILTER_MODEL_CACHE_H

#include <stdatomic.h>

#include "config/config.h"
#include "model/score/model.h"

/* Lasts until it is released, whatever the cache does meanwhile. */
struct held_model {
    struct model *model;
    enum method method; /* that it was opened for */
    atomic_uint references;
};

/*
 * For any thread. Returns NULL if the folder has no usable model, for a reason that has been
 * logged, or if loading it has taken more than a few seconds.
 */
struct held_model *model_cache_get(const char *folder);
void model_cache_release(struct held_model **held);

/* Whether the last attempt to load the folder failed, and why. */
bool model_cache_failure(const char *folder, struct failure *failure_r);

/* Whether a folder exists. Fails if its disk does not say in half a second. */
bool model_cache_look_up(const char *folder, bool *exists_r);

/*
 * Reads afresh the default model, which is never dropped, and the others that are in use. `entries`
 * are config_all_models(). Waits a few seconds at most for each.
 */
void model_cache_configure(const struct config *config, const GPtrArray *entries);

/* Begins to take up whatever has been published since the last call. */
void model_cache_refresh(void);

/*
 * Of the configured models, and all that now fit `model_template`, which may be empty. Reads their
 * folders, so it belongs on an errand.
 */
void model_cache_print_metrics(const char *model_template, GString *out);

#endif
