/*
 * Zhao, "An Semantic Algorithm for Text Categoritation". With Û the rows of U at unit length, term
 * similarity (equation 5) is T = Û Ûᵀ. With F holding each document's topic terms, rows summing to
 * one, the indexing matrix (equations 6 and 7) is A = T Fᵀ = Û (F Û)ᵀ. Neither T nor A is formed:
 * A is computed in blocks of words, and each word keeps the labels of its best documents.
 */
#include "trainer/fit/imcm.h"

#include <math.h>
#include <string.h>

#include "model/base/ranking.h"
#include "trainer/base/parallel.h"
#include "trainer/fit/algebra.h"
#include "trainer/fit/svd.h"
#include "trainer/fit/term_table_builder.h"

enum {
    SVD_DOCUMENT_LIMIT = 30 * 1000,
    WORDS_PER_BLOCK = 192,
    SCAN_WIDTH = 32,
    NO_LABEL = UINT16_MAX,
};

struct search {
    struct imcm_index *index;
    struct dense documents; /* F Û, without the documents that have no topic term */
    uint16_t *labels;
    struct dense *blocks; /* by worker */
};

static bool is_zero(const float *vector, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (vector[i] != 0)
            return false;
    }
    return true;
}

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

/* Few scores beat the worst of the best so far, so most stretches fail one vector test. */
VECTORISED static size_t best_documents(const float *scores, size_t count, size_t wanted,
                                        uint64_t *ranks)
{
    float bar = -INFINITY;
    size_t found = 0;

    for (size_t begin = 0; begin < count; begin += SCAN_WIDTH) {
        size_t end = MIN(begin + SCAN_WIDTH, count);
        int above = end - begin < SCAN_WIDTH;

        for (size_t i = 0; i < SCAN_WIDTH && end - begin == SCAN_WIDTH; i++)
            above |= scores[begin + i] > bar;
        if (above == 0)
            continue;
        for (size_t i = begin; i < end; i++) {
            ranks[found] = rank_make(scores[i], (uint32_t)i);
            found += scores[i] > bar;
        }
        if (found > 2 * wanted) {
            found = ranks_select(ranks, found, wanted);
            bar = rank_score(ranks[found - 1]);
        }
    }
    return ranks_best(ranks, found, wanted);
}

static void index_words(void *context, size_t begin, size_t end, size_t worker)
{
    struct search *search = context;
    struct imcm_index *index = search->index;
    struct dense *block = &search->blocks[worker];
    g_autofree uint64_t *ranks = g_new(uint64_t, 2 * index->depth + SCAN_WIDTH + 1);

    if (block->cells == NULL)
        *block = dense_new(WORDS_PER_BLOCK, search->documents.rows);
    dense_dot_rows(&index->vectors, begin, end, &search->documents, block->cells);
    for (size_t word = begin; word < end; word++) {
        if (is_zero(dense_row(&index->vectors, word), index->vectors.columns))
            continue;
        size_t found =
            best_documents(dense_row(block, word - begin), block->columns, index->depth, ranks);
        for (size_t i = 0; i < found; i++)
            index->labels[word * index->depth + i] = search->labels[rank_item(ranks[i])];
    }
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
    size_t workers = parallel_workers();
    g_autofree struct dense *blocks = g_new0(struct dense, workers);
    struct search search = {.index = index_r, .blocks = blocks};
    struct dataset candidates = dataset_sample(dataset, settings->document_limit);

    *index_r = (struct imcm_index){
        .category_count = dataset->corpus->category_count,
        .vectors = find_word_vectors(dataset, vocabulary, settings),
        .depth = depth,
    };
    size_t label_count = index_r->vectors.rows * index_r->depth;
    index_r->labels = g_new(uint16_t, label_count);
    for (size_t i = 0; i < label_count; i++)
        index_r->labels[i] = NO_LABEL;

    place_documents(&search, &candidates, vocabulary, settings);
    if (search.documents.rows > 0)
        parallel_for(index_r->vectors.rows, WORDS_PER_BLOCK, index_words, &search);
    for (size_t i = 0; i < workers; i++)
        dense_release(&blocks[i]);
    dense_release(&search.documents);
    g_free(search.labels);
    dataset_release(&candidates);
}

struct ballot {
    const struct imcm_index *index;
    size_t votes;
};

static void count_votes(const void *context, size_t word, float *votes_r)
{
    const struct ballot *ballot = context;
    const uint16_t *labels = ballot->index->labels + word * ballot->index->depth;

    memset(votes_r, 0, ballot->index->category_count * sizeof(*votes_r));
    for (size_t i = 0; i < ballot->votes && labels[i] != NO_LABEL; i++)
        votes_r[labels[i]]++;
}

struct term_table imcm_index_table(const struct imcm_index *index, size_t votes)
{
    struct ballot ballot = {index, MIN(votes, index->depth)};

    return term_table_build(index->vectors.rows, index->category_count, ROUND_WHOLE, count_votes,
                            &ballot);
}

void imcm_index_release(struct imcm_index *index)
{
    dense_release(&index->vectors);
    g_clear_pointer(&index->labels, g_free);
}
