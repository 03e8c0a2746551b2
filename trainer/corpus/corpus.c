#include "trainer/corpus/corpus.h"

#include <stdlib.h>

#include "trainer/corpus/word_index.h"

struct words corpus_words(const struct corpus *corpus, size_t example, GArray *buffer)
{
    return word_index_unpack(corpus->word_index, corpus->examples[example].words, buffer);
}

static int by_address(const void *left, const void *right, void *context)
{
    const struct example *examples = context;
    uintptr_t a = (uintptr_t)examples[*(const uint32_t *)left].words;
    uintptr_t b = (uintptr_t)examples[*(const uint32_t *)right].words;

    return (a > b) - (a < b);
}

uint32_t *corpus_storage_order(const struct corpus *corpus)
{
    uint32_t *order = g_new(uint32_t, corpus->example_count);

    for (uint32_t i = 0; i < corpus->example_count; i++)
        order[i] = i;
    qsort_r(order, corpus->example_count, sizeof(*order), by_address, corpus->examples);
    return order;
}

void corpus_drop_words_before(struct corpus *corpus, size_t example)
{
    if (!corpus->keeps_words)
        word_index_drop_below(corpus->word_index, corpus->examples[example].words);
}

void corpus_drop_words(struct corpus *corpus)
{
    if (!corpus->keeps_words)
        word_index_drop_packed(corpus->word_index);
}

void corpus_free(struct corpus **corpus)
{
    if (*corpus == NULL)
        return;
    word_index_free(&(*corpus)->word_index);
    g_string_chunk_free((*corpus)->strings);
    g_free((*corpus)->categories);
    g_free((*corpus)->examples);
    g_free((*corpus)->unsorted);
    g_ptr_array_unref((*corpus)->keys);
    g_clear_pointer(corpus, g_free);
}
