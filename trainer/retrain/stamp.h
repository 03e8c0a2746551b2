/*
 * Whether `train --all` may pass over a model. A stamp in its folder holds a listing of the
 * archives, and a digest of all else that calls for training: the settings, the folder's marks and
 * live version, and the day.
 */
#ifndef TRAINER_RETRAIN_STAMP_H
#define TRAINER_RETRAIN_STAMP_H

#include "trainer/retrain/retrain.h"

enum stamp_finding {
    STAMP_CHANGED,   /* or it is not known */
    STAMP_NO_TOPICS, /* changed, and no folder but the inbox has mail */
    STAMP_ARRIVALS,  /* unchanged but for new mail, which the stamp should learn of */
    STAMP_SAME,
};

struct stamp {
    enum stamp_finding finding;
    GByteArray *bytes; /* the new stamp */
    bool listed;
    int64_t started;
};

/* Needs no lock. Call it before the mail is read, so that a change meanwhile shows next time. */
void stamp_take(struct stamp *stamp_r, const struct retraining *retraining,
                struct readers *readers);

/* Call it after all other changes to the folder. If it fails, the model is trained again. */
void stamp_save(struct stamp *stamp, const struct retraining *retraining, struct store *store);

void stamp_clear(struct stamp *stamp);

#endif
