/* The steps behind a classifier's last verdict, for explaining it. */
#ifndef MODEL_SCORE_TRACE_H
#define MODEL_SCORE_TRACE_H

#include "model/score/classifier.h"
#include "model/score/scorer.h"

struct workings {
    const struct words *words;
    struct bag bag;
    struct scorer scorer;
};

/* They belong to the classifier, and last until its next run. */
const struct workings *classifier_workings(const struct classifier *classifier);

#endif
