/* What the context did to a verdict, found by scoring the message with and without it. */
#ifndef TRAINER_CLI_CONTEXT_SHARE_H
#define TRAINER_CLI_CONTEXT_SHARE_H

#include "model/score/scorer.h"

/* Each enum clue is a part too. */
enum context_part {
    PART_LATELY = CLUES, /* which folders are in use */
    PART_TABLE,          /* what addresses and file names add to the words */
    CONTEXT_PARTS,
};

struct context_share {
    float text_alone[CLASS_LIMIT]; /* a probability for each class */
    /*
     * Shares of all the pull between the two classes, in log odds; negative for the rival. Without
     * their signs they add up to 1.
     */
    float text;
    float parts[CONTEXT_PARTS];
    struct history recalled[CONTEXT_PARTS]; /* for the key that told the two apart most; borrowed */
};

/* Both scorers have run the stack: `full` on the message, and `bare` on it without its keys. */
void context_share_measure(const struct model_data *data, const struct scorer *full,
                           const struct scorer *bare, int winner, int rival,
                           struct context_share *share_r);

#endif
