/* A struct classifier as the scratch memory of a mail_job. */
#ifndef TRAINER_EVAL_CLASSIFIER_SCRATCH_H
#define TRAINER_EVAL_CLASSIFIER_SCRATCH_H

#include "model/score/classifier.h"

static inline void *classifier_scratch_new(void *context)
{
    (void)context;
    return classifier_new();
}

static inline void classifier_scratch_free(void *scratch)
{
    struct classifier *classifier = scratch;

    classifier_free(&classifier);
}

#endif
