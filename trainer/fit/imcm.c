/*
 * Zhao, "An Semantic Algorithm for Text Categoritation". With Û the rows of U at unit length, term
 * similarity (equation 5) is T = Û Ûᵀ. With F holding each document's topic terms, rows summing to
 * one, the indexing matrix (equations 6 and 7) is A = T Fᵀ = Û (F Û)ᵀ. Neither T nor A is formed:
 * A is computed in blocks of words, and each word keeps the labels of its best documents.
 */
#include "trainer/fit/imcm.h"

#include <string.h>

#include "trainer/fit/nearest.h"
#include "trainer/fit/svd.h"
#include "trainer/fit/term_table_builder.h"

enum {
    SVD_DOCUMENT_LIMIT = 30 * 1000,
    NO_LABEL = UINT16_MAX,
};

struct search {
    struct imcm_index *index;
    struct dense documents; /* F Û, without the documents that have no topic term */
    uint16_t *labels;
};

static void place_documents(struct search *search, const struct dataset *dataset,
                            const struct vocabulary *vocabulary,
                            const struct imcm_settings *settings)
{
    const struct dense *vectors = &search->index->vectors;
    struct word_selection topic_terms = {
        .word_count = vectors->rows,
        .least_count = MIN(settings->topic_count, ENTRY_AMOUNT_MAX) * COUNT_UNIT,
    };
    struct sparse topics = sparse_from_words(dataset, vocabulary, topic_terms);
    struct dense *documents = &search->documents;
    size_t kept = 0;

    *documents = sparse_multiply(&topics, vectors);
    search->labels = g_new(uint16_t, topics.rows);
    for (size_t i = 0; i < topics.rows; i++) {
        float total = 0;

        if (topics.starts[i] == topics.starts[i + 1])
            continue;
        for (size_t at = topics.starts[i]; at < topics.starts[i + 1]; at++)
            total += topics.cells[at].value;
        for (size_t j = 0; j < documents->columns; j++)
            dense_row(documents, kept)[j] = dense_row(documents, i)[j] / total;
        search->labels[kept++] = (uint16_t)dataset_example(dataset, i)->category;
    }
    documents->rows = kept;
    if (settings->unit_rows)
        dense_normalise_rows(documents);
    sparse_release(&topics);
}

static struct dense find_word_vectors(const struct dataset *dataset,
                                      const struct vocabulary *vocabulary,
                                      const struct imcm_settings *settings)
{
    size_t word_count = MIN(vocabulary_word_count(vocabulary), settings->word_limit);
    struct dataset sample = dataset_sample(dataset, SVD_DOCUMENT_LIMIT);
    struct word_selection words = {
        .word_count = word_count,
        .unscaled = !settings->unit_rows,
        .label_value = settings->label_value,
    };
    struct sparse documents = sparse_from_words(&sample, vocabulary, words);
    struct dense vectors = svd_term_vectors(&documents, settings->rank, settings->rounds);

    vectors.rows = word_count;
    dense_normalise_rows(&vectors);
    sparse_release(&documents);
    dataset_release(&sample);
    return vectors;
}

void imcm_index_build(struct imcm_index *index_r, const struct dataset *dataset,
                      const struct vocabulary *vocabulary, const struct imcm_settings *settings,
                      size_t depth)
{
    struct search search = {.index = index_r};
    struct dataset candidates = dataset_sample(dataset, settings->document_limit);

    *index_r = (struct imcm_index){
        .category_count = dataset->corpus->class_count,
        .vectors = find_word_vectors(dataset, vocabulary, settings),
        .depth = depth,
    };
    place_documents(&search, &candidates, vocabulary, settings);

    size_t label_count = index_r->vectors.rows * depth;
    g_autofree uint32_t *nearest = nearest_rows(&index_r->vectors, &search.documents, depth);

    index_r->labels = g_new(uint16_t, label_count);
    for (size_t i = 0; i < label_count; i++)
        index_r->labels[i] = nearest[i] == NO_ROW ? NO_LABEL : search.labels[nearest[i]];
    dense_release(&search.documents);
    g_free(search.labels);
    dataset_release(&candidates);
}

static void count_votes(const void *context, size_t word, float *votes_r)
{
    const struct imcm_index *index = context;
    const uint16_t *labels = index->labels + word * index->depth;

    memset(votes_r, 0, index->category_count * sizeof(*votes_r));
    for (size_t i = 0; i < index->depth && labels[i] != NO_LABEL; i++)
        votes_r[labels[i]]++;
}

struct term_table imcm_index_table(const struct imcm_index *index)
{
    return term_table_build(index->vectors.rows, index->category_count, ROUND_WHOLE, count_votes,
                            index);
}

void imcm_index_release(struct imcm_index *index)
{
    dense_release(&index->vectors);
    g_clear_pointer(&index->labels, g_free);
}
