/* Every distinct word, numbered, and the messages that are packed as those numbers. */
#ifndef TRAINER_CORPUS_WORD_INDEX_H
#define TRAINER_CORPUS_WORD_INDEX_H

#include <glib.h>

#include "model/base/failure.h"
#include "model/words/words.h"

struct word_index;

struct word_index *word_index_new(void);

/*
 * Stores the words at about two bytes each, for one thread at a time. The result lasts until
 * word_index_drop_packed(). Returns NULL when memory, or the room for new words, runs out.
 */
const void *word_index_pack(struct word_index *word_index, const struct words *words,
                            struct failure *failure);

/* Frees what only packing needs. */
void word_index_seal(struct word_index *word_index);

/* `buffer` is an array of struct word. Any number of threads may unpack once packing is over. */
struct words word_index_unpack(const struct word_index *word_index, const void *packed,
                               GArray *buffer);

/* Gives back the memory of packed messages that lie wholly below this one in memory. */
void word_index_drop_below(struct word_index *word_index, const void *packed);
/* Gives everything but the spellings back to the system. */
void word_index_drop_packed(struct word_index *word_index);
void word_index_free(struct word_index **word_index);

#endif
