/*
 * What Mailvane would have done on an archive: in order of date, it trains on the past, judges the
 * next messages, adds them, and so on. The protocol is that of Bekkerman, McCallum and Huang,
 * "Automatic Categorization of Email into Folders" (2004).
 */
#ifndef TRAINER_EVAL_REPLAY_H
#define TRAINER_EVAL_REPLAY_H

#include "trainer/eval/evaluate.h"

struct replay {
    struct evaluator *evaluator; /* finished; its model is the last that was trained */
    size_t step;
    size_t models;
    size_t undated;      /* these come first, shuffled */
    size_t before_model; /* not judged: there was too little to learn from */
    size_t unchecked;    /* not judged: a stored tag filed them, and nobody has read them */

    struct model *model;
    char *folder; /* temporary; holds the model */
};

struct replay_request {
    const struct config *config; /* must outlast the replay */
    const char *const *archives;
    size_t step; /* messages between trainings, or 0 to choose by the archive's size */
    void (*progress)(size_t replayed, size_t read);
};

/* Holds the text of all the mail in memory meanwhile. Returns NULL on failure. */
struct replay *replay_run(const struct replay_request *request, struct failure *failure);
void replay_free(struct replay **replay);

#endif
