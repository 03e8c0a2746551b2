/* Trains one model, from locking its folder to publishing. */
#ifndef TRAINER_RETRAIN_RETRAIN_H
#define TRAINER_RETRAIN_RETRAIN_H

#include "trainer/retrain/readers.h"
#include "trainer/retrain/report.h"
#include "trainer/store/store.h"

enum retrain_result {
    RETRAIN_FAILED,
    RETRAIN_PUBLISHED,
    RETRAIN_IDENTICAL, /* to the live model, which stays */
    RETRAIN_WITHDRAWN, /* the mailbox has too little left to learn from, so no version is live */
    RETRAIN_PINNED,    /* so nothing was trained */
    RETRAIN_UNCHANGED, /* nobody has filed mail, so nothing was trained; only for OCCASION_ALL */
};

/* Is told how a training goes. The calls may come in a child process. */
struct retrain_observer {
    void (*waiting)(const char *model);  /* for another trainer */
    void (*progress)(const char *stage); /* "" when that work has ended */
    void (*warning)(const char *text);
    void (*read)(const struct training_report *report); /* it has a tally, and perhaps a summary */
    void (*estimated)(const struct training_report *report);
    /* Called once. The report is NULL unless a model was fitted. */
    void (*finished)(const char *model, enum retrain_result result,
                     const struct training_report *report, const struct failure *failure);
};

struct retraining {
    const struct config *config;
    const struct model_entry *entry;
    enum occasion occasion;
    bool force; /* past the gate and a pin, and whether or not anything has changed */
    const struct retrain_observer *observer;
};

/* Every result but RETRAIN_FAILED is success. `config` may be that of any model. */
bool retrain(const struct retraining *retraining, struct failure *failure);

/* A template finds every user, and most have sorted no mail into topics, and so have no model. */
bool retrain_has_yet_to_start(const struct config *config, const struct model_entry *entry);

#endif
