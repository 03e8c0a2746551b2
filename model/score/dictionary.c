#include "model/score/dictionary.h"

#include "model/base/ranking.h"

enum {
    SEARCH_WORDS = 32 /* of the query, its weightiest */
};

/* Adds one word's share to each exemplar on its list, and appends those that are newly met. */
static size_t follow_postings(const struct rows *postings, uint32_t word, float value,
                              float *closeness, uint64_t *met, size_t met_count)
{
    for (uint32_t at = postings->starts[word]; at < postings->starts[word + 1]; at++) {
        uint32_t exemplar = entry_column(postings->entries[at]);

        met[met_count] = exemplar;
        met_count += closeness[exemplar] == 0;
        closeness[exemplar] += value * (float)(entry_amount(postings->entries[at]) + 1);
    }
    return met_count;
}

bool dictionary_nearest(const struct dictionary *dictionary, struct neighbour_search *search,
                        const struct query *query, uint32_t *exemplars_r, size_t *count)
{
    size_t exemplar_count = dictionary->vectors.count;
    float *closeness = scratch_reserve(&search->closeness, exemplar_count, sizeof(*closeness));
    uint64_t *words =
        scratch_reserve(&search->ranked, query->count + exemplar_count + 1, sizeof(*words));
    size_t word_count = 0;
    size_t met_count = 0;

    if (closeness == NULL || words == NULL)
        return false;
    for (size_t i = 0; i < query->count; i++) {
        uint32_t word = entry_column(query->entries[i]);

        words[word_count] = rank_make(query->values[i], word);
        word_count += query->values[i] > 0 && word < dictionary->postings.count;
    }
    word_count = ranks_select(words, word_count, SEARCH_WORDS);

    uint64_t *met = words + word_count;
    for (size_t i = 0; i < word_count; i++)
        met_count = follow_postings(&dictionary->postings, rank_item(words[i]),
                                    rank_score(words[i]), closeness, met, met_count);
    for (size_t i = 0; i < met_count; i++) {
        uint32_t exemplar = (uint32_t)met[i];

        met[i] = rank_make(closeness[exemplar], exemplar);
        closeness[exemplar] = 0;
    }
    *count = ranks_select(met, met_count, *count);
    for (size_t i = 0; i < *count; i++)
        exemplars_r[i] = rank_item(met[i]);
    return true;
}

void neighbour_search_release(struct neighbour_search *search)
{
    scratch_release(&search->closeness);
    scratch_release(&search->ranked);
}

bool dictionary_attach(struct dictionary *dictionary, const struct section *sections,
                       size_t word_count, size_t category_count)
{
    size_t count = sections[0].size / sizeof(struct exemplar);

    dictionary->exemplars = sections[0].data;
    for (size_t i = 0; i < count; i++) {
        if (dictionary->exemplars[i].category >= category_count)
            return false;
    }
    return rows_attach(&dictionary->vectors, sections + 1, entry_make((uint32_t)word_count, 0)) &&
           dictionary->vectors.count == count &&
           rows_attach(&dictionary->postings, sections + 1 + ROWS_SECTIONS,
                       entry_make((uint32_t)count, 0));
}

void dictionary_describe(const struct dictionary *dictionary, struct section *sections_r)
{
    sections_r[0] = SECTION(dictionary->exemplars, dictionary->vectors.count);
    rows_describe(&dictionary->vectors, sections_r + 1);
    rows_describe(&dictionary->postings, sections_r + 1 + ROWS_SECTIONS);
}
