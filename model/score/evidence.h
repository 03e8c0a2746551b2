/* What confidence rests on: a message's scores, and how much it looks like the training mail. */
#ifndef MODEL_SCORE_EVIDENCE_H
#define MODEL_SCORE_EVIDENCE_H

#include "model/score/bag.h"

struct evidence {
    float top;         /* the winner's score */
    float lead;        /* over the runner-up */
    float known_share; /* of the message's words, by count */
    uint32_t known_words;
    /*
     * The mean prominence of its words, with rare ones weighing most and unknown ones as 0. Mail on
     * a foreign topic may use known words, but they were never what a training message was about.
     */
    float topicality;
};

/* Sets all but `top` and `lead`. */
void evidence_from_words(struct evidence *evidence, const struct vocabulary *vocabulary,
                         const struct bag *bag);

#endif
