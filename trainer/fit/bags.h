/* Every example of a corpus as a bag of terms. */
#ifndef TRAINER_FIT_BAGS_H
#define TRAINER_FIT_BAGS_H

#include "model/score/bag.h"
#include "trainer/corpus/corpus.h"

/* Roughly, an example's language: which kind of word (enum word_kind) makes most of its text. */
enum {
    SCRIPTS = WORD_MARK
};

struct bags {
    struct bag *list;     /* by example */
    struct bag *openings; /* by example: of long held-out mail; elsewhere without entries */
    uint8_t *scripts;     /* by example */
    uint32_t **blocks;    /* where the entries are */
    size_t block_count;
    size_t largest; /* the most entries in one bag */
};

/* Uses up the corpus's words, so that both are never held whole. */
void bags_count(struct bags *bags_r, struct corpus *corpus, const struct vocabulary *vocabulary);
void bags_release(struct bags *bags);

#endif
