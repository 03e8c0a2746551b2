/*
 * A MinHash sketch of a message's pairs of words, in which all numbers are alike. Messages that
 * differ in little else very likely agree in some band, and other messages hardly ever.
 */
#ifndef TRAINER_CORPUS_SKETCH_H
#define TRAINER_CORPUS_SKETCH_H

#include "model/words/words.h"

enum {
    SKETCH_BANDS = 6
};

struct sketch {
    uint32_t bands[SKETCH_BANDS];
};

struct sketch sketch_of(const struct words *words);

#endif
