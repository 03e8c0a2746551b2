/* What a version's own files say of it. Root never loads them itself, since others wrote them. */
#ifndef TRAINER_RETRAIN_FACTS_H
#define TRAINER_RETRAIN_FACTS_H

#include "trainer/retrain/report.h"
#include "trainer/store/store.h"

/* It holds no pointers, so that a child process can send it. All zero stands for no model. */
struct model_facts {
    char id[MODEL_ID_SIZE];
    struct coverage coverage; /* at the configured precision */

    /* Lower bounds, for the gate to fall back on when the report is lost. */
    size_t category_count;
    size_t messages;
    size_t held_out;
    size_t held_out_right;
};

/* Verifies the version that is the working folder. */
bool facts_read_here(const struct verdict_settings *verdict, struct model_facts *facts_r,
                     struct failure *failure);

/* All zero unless there is a live version, and it is whole. */
struct model_facts facts_of_live(const struct store *store, const struct config *config);

#endif
