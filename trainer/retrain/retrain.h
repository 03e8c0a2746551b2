/* Trains one model, from locking its folder to publishing. */
#ifndef TRAINER_RETRAIN_RETRAIN_H
#define TRAINER_RETRAIN_RETRAIN_H

#include "config/config.h"

enum occasion {
    OCCASION_BY_HAND,    /* the archives are on the command line */
    OCCASION_CONFIGURED, /* they are in the configuration */
    OCCASION_ALL,        /* it is one of all the configured models */
};

struct retraining {
    const struct config *config;
    const struct model_entry *entry;
    enum occasion occasion;
    bool force; /* past the gate and a pin */
    bool json;
};

/* Prints the outcome on stdout. Leaving a pinned model alone is success. */
bool retrain(const struct retraining *retraining, struct failure *failure);

/* A template finds every user, and most have sorted no mail into topics, and so have no model. */
bool retrain_has_yet_to_start(const struct config *config, const struct model_entry *entry);

#endif
