/* Mail in; model files and a report out. This is all the work that needs no privilege. */
#ifndef TRAINER_RETRAIN_LEARN_H
#define TRAINER_RETRAIN_LEARN_H

#include "trainer/retrain/readers.h"
#include "trainer/store/store.h"

struct learning {
    const struct config *config;
    const struct store *store; /* with a staging folder to write in */
    const json_t *live_report; /* for the gate; may be NULL */
    bool print;                /* what was read and the held-out estimate, on stdout */
};

/* Returns the report (docs/training.md), or NULL on failure or if the archive has shrunk. */
json_t *learn(const struct learning *learning, struct readers *readers, struct failure *failure);

#endif
