/* Choosing the vocabulary: which terms a model will know, and their numbers. */
#ifndef TRAINER_FIT_VOCABULARY_BUILDER_H
#define TRAINER_FIT_VOCABULARY_BUILDER_H

#include "model/score/vocabulary.h"
#include "trainer/corpus/corpus.h"

struct vocabulary_rules {
    struct vocabulary_shape shape; /* a kind of length 0 is left out; kind_ends is ignored */
    size_t limit;                  /* terms */
    size_t stop_words;             /* leave out this many of the most frequent words */
    bool by_occurrence; /* fill the limit by total occurrences, as Sainath et al. prune */
};

/* Within a kind, the most frequent terms come first. It owns its arrays. */
struct vocabulary_builder {
    struct vocabulary vocabulary;        /* without weights */
    uint32_t least_messages[TERM_KINDS]; /* what it took for a term to be kept */
    GString *spellings;                  /* of the words, in order, each terminated */
};

void vocabulary_builder_run(struct vocabulary_builder *terms_r, const struct corpus *corpus,
                            const struct vocabulary_rules *rules);
void vocabulary_builder_release(struct vocabulary_builder *terms);

#endif
