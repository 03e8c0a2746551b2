/* Learning: a corpus in, model files and a held-out estimate out. */
#ifndef TRAINER_FIT_FIT_H
#define TRAINER_FIT_FIT_H

#include <jansson.h>

#include "config/fit_settings.h"
#include "model/score/model.h"
#include "trainer/corpus/corpus.h"

/* What a model that had not seen a held-out example said of it. */
struct trial {
    size_t example;
    int best; /* or NO_CATEGORY */
    bool tagged;
    double confidence;
};

struct fit_report {
    char model_id[MODEL_ID_SIZE];
    struct trial *trials; /* one per held-out example; the caller frees it with g_free() */
    size_t trial_count;
    json_t *choices; /* what the trainer chose, and sizes, as a flat object; the caller's */
};

/* Told the name of each stage as it begins. */
typedef void fit_progress(void *context, const char *stage);

struct fit_request {
    const struct fit_settings *settings;
    const struct verdict_settings *verdict; /* how the trials are decided */
    const char *folder;                     /* empty, and to receive the model files */
    fit_progress *progress;
    void *progress_context;
};

/*
 * Writes and syncs the files: mode 0640, or 0600 where they name messages, whatever the umask.
 * The corpus has lost its packed words afterwards. On failure the folder may hold some files.
 */
bool fit_model(struct corpus *corpus, const struct fit_request *request,
               struct fit_report *report_r, struct failure *failure);

#endif
