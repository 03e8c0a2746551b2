/* The topics in a pile of unsorted mail, for people to name. */
#ifndef TRAINER_FIT_TOPICS_H
#define TRAINER_FIT_TOPICS_H

#include "trainer/corpus/corpus.h"
#include "trainer/fit/clusters.h"

struct pile_message {
    const struct example *example; /* in the corpus */
    const char *subject;
    uint64_t sender; /* a key, or 0 */

    /* What a model says of it. */
    int tag;     /* NO_CATEGORY if the model is unsure */
    float doubt; /* from 0 to 1: how much its label would tell the model */
};

struct topics_request {
    size_t groups;       /* up to CLUSTER_LIMIT, or 0 to choose */
    size_t least_groups; /* to choose */
    size_t examples;     /* for each group */
    bool has_model;
    void (*progress)(const char *stage);
};

/* Its arrays point to the caller's struct pile_message. */
struct topic {
    GStrv words;         /* the most telling first */
    GPtrArray *messages; /* in the order of their sources' names */
    GPtrArray *examples; /* the most typical; with a model, those whose labels would teach most */

    /* With a model. */
    int category;  /* the commonest tag, or NO_CATEGORY if the group fits none */
    double unsure; /* a share of its threads */
};

struct topics {
    GArray *groups; /* of struct topic: the largest first; with a model, the most unsure mail */

    /* Messages in no group. */
    size_t notices;            /* like other mail from the same sender, and like nothing else */
    const char *notice_source; /* of one of them */
    size_t wordless;           /* they share no word with other threads */
};

/* `messages` holds one or more struct pile_message pointers, in the corpus's order. */
void topics_find(struct topics *topics_r, const struct corpus *corpus, const GPtrArray *messages,
                 const struct topics_request *request);
void topics_release(struct topics *topics);

#endif
