/* A model's earlier versions, as their reports tell: what the gate compares with, and what stays.
 */
#ifndef TRAINER_RETRAIN_PAST_H
#define TRAINER_RETRAIN_PAST_H

#include "trainer/retrain/facts.h"

struct past {
    const GArray *versions;
    GPtrArray *summaries; /* by version; NULL where nothing is known */
    int64_t now;

    unsigned live_number; /* 0 if none is live */
    bool has_report;      /* the live version's is sound */
    /* The live version's. If all of it is damaged, that of the newest one before it. Or NULL. */
    const struct summary *live;
    /* Of the newest version that is a day old, unless an operator has since overruled it. Or NULL.
     */
    const struct summary *day_old;
    unsigned day_old_number;
    unsigned accepted; /* for the next version's summary */
};

/* `versions` must outlast the result. */
void past_read(struct past *past_r, const GArray *versions, const struct model_facts *live,
               int64_t now);

/* The newest `count` versions, and the one that was live as each of the last days began. */
void past_retain(const struct past *past, size_t count, struct retention *retention_r);

void past_clear(struct past *past);

#endif
