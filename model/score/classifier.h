/* Text in, verdict out. */
#ifndef MODEL_SCORE_CLASSIFIER_H
#define MODEL_SCORE_CLASSIFIER_H

#include "model/score/model.h"
#include "model/score/scorer.h"

/* Working memory for one thread at a time. It serves any model, and is worth reusing. */
struct classifier;

/* Returns NULL when out of memory. */
struct classifier *classifier_new(void);

/* The model must have been opened for settings->method. Fails only when out of memory. */
bool classifier_run(struct classifier *classifier, const struct model *model,
                    const struct verdict_settings *settings, const struct text *text,
                    struct verdict *verdict_r);
void classifier_free(struct classifier **classifier);

struct trace {
    const struct words *words; /* only the opening's, if that was enough */
    struct bag bag;
    struct scorer scorer;
};

/* They belong to the classifier, and last until its next run. */
const struct trace *classifier_trace(const struct classifier *classifier);

/* Gives the trace real words where the last run only skimmed. Fails only when out of memory. */
bool classifier_cut_skimmed(struct classifier *classifier);

#endif
