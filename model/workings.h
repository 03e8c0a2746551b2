/* The steps behind a classifier's last verdict, for explaining it. */
#ifndef MODEL_WORKINGS_H
#define MODEL_WORKINGS_H

#include "model/classifier.h"
#include "model/scorer.h"

struct workings {
    const struct words *words;
    struct bag bag;
    struct scorer scorer;
};

/* They belong to the classifier, and last until its next run. */
const struct workings *classifier_workings(const struct classifier *classifier);

#endif
