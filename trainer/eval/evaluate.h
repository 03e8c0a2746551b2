/* Runs a model over labelled mail, and keeps what the reports need. */
#ifndef TRAINER_EVAL_EVALUATE_H
#define TRAINER_EVAL_EVALUATE_H

#include "config/config.h"
#include "model/score/classifier.h"
#include "trainer/archive/tally.h"
#include "trainer/eval/evaluation.h"

enum {
    SUSPECT_LIMIT = 100
};

/* A message that the model would file elsewhere. */
struct suspect {
    struct prediction prediction;
    char *source;
    char *subject; /* its beginning */
};

struct evaluator {
    const struct model *model;
    const struct verdict_settings *settings;
    struct evaluation *evaluation; /* finished */
    struct tally *tally;
    struct suspect suspects[SUSPECT_LIMIT]; /* most confident first */
    size_t suspect_count;
    uint64_t sources; /* a digest of where each message was, in order */

    GHashTable *numbers; /* a category's name to its index */
};

/*
 * A message with several categories counts once, and any of them is a right answer. The model and
 * the configuration must outlast the evaluator. Returns NULL on failure.
 */
struct evaluator *evaluate(const struct model *model, const struct config *config,
                           const char *const *archives, struct failure *failure);
void evaluator_free(struct evaluator **evaluator);

/* A struct classifier as the scratch memory of a mail_job. */
void *classifier_scratch_new(void *context);
void classifier_scratch_free(void *scratch);

#endif
