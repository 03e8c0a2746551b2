/* Every distinct word, numbered, and the messages that are packed as those numbers. */
#ifndef TRAINER_CORPUS_WORD_INDEX_H
#define TRAINER_CORPUS_WORD_INDEX_H

#include <glib.h>

#include "model/base/failure.h"
#include "model/words/words.h"

struct lexicon;

struct lexicon *lexicon_new(void);

/*
 * Stores the words at about two bytes each, for one thread at a time. The result lasts until
 * lexicon_drop_packed(). Returns NULL when memory, or the room for new words, runs out.
 */
const void *lexicon_pack(struct lexicon *lexicon, const struct words *words,
                         struct failure *failure);

/* Frees what only packing needs. */
void lexicon_seal(struct lexicon *lexicon);

/* `buffer` is an array of struct word. Any number of threads may unpack once packing is over. */
struct words lexicon_unpack(const struct lexicon *lexicon, const void *packed, GArray *buffer);

/* Gives back the memory of packed messages that lie wholly below this one in memory. */
void lexicon_drop_below(struct lexicon *lexicon, const void *packed);
/* Gives everything but the spellings back to the system. */
void lexicon_drop_packed(struct lexicon *lexicon);
void lexicon_free(struct lexicon **lexicon);

#endif
