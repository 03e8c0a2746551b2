/* Runs a model over labelled mail, and keeps what the reports need. */
#ifndef TRAINER_EVAL_EVALUATE_H
#define TRAINER_EVAL_EVALUATE_H

#include "config/config.h"
#include "model/score/model.h"
#include "trainer/archive/tally.h"
#include "trainer/eval/evaluation.h"

enum {
    SUSPECT_LIMIT = 100
};

/* A message that the model would file elsewhere. */
struct suspect {
    struct outcome outcome;
    char *source;
    char *subject; /* its beginning */
};

struct exam {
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
 * the configuration must outlast the exam. Returns NULL on failure.
 */
struct exam *exam_run(const struct model *model, const struct config *config,
                      const char *const *archives, struct failure *failure);
void exam_free(struct exam **exam);

#endif
