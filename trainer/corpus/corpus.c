#include "trainer/corpus/corpus.h"

#include "trainer/corpus/lexicon.h"

struct words corpus_words(const struct corpus *corpus, size_t example, GArray *buffer)
{
    return lexicon_unpack(corpus->lexicon, corpus->examples[example].words, buffer);
}

void corpus_drop_words(struct corpus *corpus)
{
    lexicon_drop_packed(corpus->lexicon);
}

void corpus_free(struct corpus **corpus)
{
    if (*corpus == NULL)
        return;
    lexicon_free(&(*corpus)->lexicon);
    g_string_chunk_free((*corpus)->strings);
    g_free((*corpus)->categories);
    g_free((*corpus)->examples);
    g_clear_pointer(corpus, g_free);
}
