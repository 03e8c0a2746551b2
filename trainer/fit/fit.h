/* Learning: a corpus in, model files and a held-out estimate out. */
#ifndef TRAINER_FIT_FIT_H
#define TRAINER_FIT_FIT_H

#include "config/training_settings.h"
#include "trainer/fit/hyperparams.h"
#include "trainer/fit/predictions.h"
#include "trainer/fit/self_training.h"

struct fit_report {
    char model_id[MODEL_ID_SIZE];
    struct prediction *held_out; /* the caller frees them with g_free() */
    size_t held_out_count;
    bool inbox_looks_unsorted;           /* rather than left on purpose */
    struct choice choices[CHOICE_LIMIT]; /* ends at one without a name */
    struct unsorted_report unsorted;
};

/* Told the name of each stage as it begins. */
typedef void fit_progress(void *context, const char *stage);

struct fit_request {
    const struct fit_settings *settings;
    const struct verdict_settings *verdict; /* how the trials are decided */
    const char *folder;                     /* empty, and to receive the model files */
    fit_progress *progress;
    void *progress_context;
    bool temporary; /* the files are not synced */
};

/*
 * Writes and syncs the files: mode 0640, or 0600 where they name messages, whatever the umask.
 * The corpus has lost its packed words afterwards. On failure the folder may hold some files.
 */
bool fit_model(struct corpus *corpus, const struct fit_request *request,
               struct fit_report *report_r, struct failure *failure);

#endif
