/*
 * Learning from unsorted mail: it joins the examples with guessed labels and small weights, if
 * trials on the labelled mail show that this helps. A guessed example is never held out.
 */
#ifndef TRAINER_FIT_SELF_TRAINING_H
#define TRAINER_FIT_SELF_TRAINING_H

#include "trainer/fit/hyperparams.h"

enum unsorted_use {
    UNSORTED_ABSENT,
    UNSORTED_TOO_LITTLE, /* beside the sorted mail, to be worth a trial */
    UNSORTED_NO_HELP,
    UNSORTED_LIGHTLY,
    UNSORTED_FULLY,
};

struct unsorted_report {
    enum unsorted_use use;
    size_t messages; /* all, or a sample */
    size_t foreign;  /* of those: like no category, and learnt as belonging in none */
    /* Of the labelled messages that were judged in the trials. */
    size_t judged;
    size_t right_without;
    size_t right_with;
};

struct self_training;

/* Returns NULL if there is too little unsorted mail. The corpus and the report must outlast it. */
struct self_training *self_training_new(const struct corpus *corpus,
                                        struct unsorted_report *report_r);
void self_training_free(struct self_training **training);

/* The corpus with its unsorted mail among the examples. Counting its bags leaves it its words. */
struct corpus *self_training_corpus(struct self_training *training);

/* Takes that corpus's terms and bags, which must outlast it. False if the mail is of no help. */
bool self_training_try(struct self_training *training, const struct vocabulary_builder *terms,
                       const struct bags *bags, const struct hyperparams *hyperparams);

/*
 * Guesses anew, from the held-in labels or from all. In the first case mail in a held-out thread
 * gets no weight, since it would flatter the estimate. It does nothing with NULL.
 */
void self_training_guess(struct self_training *training, bool held_out_too);

#endif
