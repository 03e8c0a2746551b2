/* Runs a model over labelled mail, and keeps what the reports need. */
#ifndef TRAINER_EVAL_EVALUATE_H
#define TRAINER_EVAL_EVALUATE_H

#include "config/config.h"
#include "model/score/classifier.h"
#include "trainer/archive/mail_stream.h"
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

/*
 * A message with several categories counts once, and any of them is a right answer. For mail left
 * in the inbox every tag is wrong, and unsorted mail is not judged.
 */
struct evaluator {
    const struct model *model;
    const struct verdict_settings *settings;
    struct evaluation *evaluation;
    struct tally *tally;
    struct suspect suspects[SUSPECT_LIMIT]; /* most confident first */
    size_t suspect_count;
    size_t trained_on; /* messages that the model remembers from its training */
    uint64_t sources;  /* a digest of where each message was, in order */

    bool skips_unknown; /* mail of a category that is not known is no error, but counted here */
    size_t unknown;
    size_t unknown_tagged;

    GHashTable *numbers;            /* a category's name to its index in the evaluation */
    int from_model[CATEGORY_LIMIT]; /* the same for its index in the model */
    struct mail_stream *stream;
};

/* A finished evaluation, or NULL on failure. The model and the configuration must outlast it. */
struct evaluator *evaluate(const struct model *model, const struct config *config,
                           const char *const *archives, struct failure *failure);
void evaluator_free(struct evaluator **evaluator);

/* The same in parts: any number of rounds of use, add and flush. evaluator_add() is a mail_sink. */
struct evaluator *evaluator_new(const struct config *config);
void evaluator_use(struct evaluator *evaluator, const struct model *model);
bool evaluator_add(void *evaluator, const struct mail *mail, struct failure *failure);
bool evaluator_flush(struct evaluator *evaluator, struct failure *failure);

/* The index in the evaluation of a category, which is added as unknown if it is new. */
int evaluator_category(struct evaluator *evaluator, const char *name);

/* archive_read_labelled() as configured: for a model to judge, or with NULL as training reads. */
bool labelled_mail_read(const struct config *config, const struct model *model,
                        const char *const *archives, mail_sink *sink, void *context,
                        struct tally *tally, struct failure *failure);

/* A struct classifier as the scratch memory of a mail_job. */
void *classifier_scratch_new(void *context);
void classifier_scratch_free(void *scratch);

#endif
