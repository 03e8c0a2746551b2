#include "trainer/fit/exemplars.h"

#include <math.h>

#include "model/base/ranking.h"
#include "trainer/fit/sparse.h"
#include "trainer/fit/term_table_builder.h"

struct trimming {
    const struct sparse *matrix;
    size_t limit;
    float *scales; /* by row; NULL if every amount is to be a share of one */
};

static float row_scale(const struct trimming *trimming, size_t row, const uint64_t *kept,
                       size_t count)
{
    float largest = 0;

    if (trimming->scales == NULL)
        return 1.0F / ENTRY_AMOUNT_MAX;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, rank_score(kept[i]));
    trimming->scales[row] = largest / ENTRY_AMOUNT_MAX;
    return trimming->scales[row];
}

/* Keeps a row's largest values, as amounts. */
static void trim_row(void *context, size_t row, GArray *entries)
{
    const struct trimming *trimming = context;
    const struct cell *cells = trimming->matrix->cells + trimming->matrix->starts[row];
    size_t count = trimming->matrix->starts[row + 1] - trimming->matrix->starts[row];
    g_autofree uint64_t *ranks = g_new(uint64_t, count);

    for (size_t i = 0; i < count; i++)
        ranks[i] = rank_make(cells[i].value, cells[i].column);
    count = ranks_select(ranks, count, trimming->limit);
    float scale = row_scale(trimming, row, ranks, count);
    for (size_t i = 0; i < count; i++) {
        float amount = fminf(rank_score(ranks[i]) / scale + 0.5F, ENTRY_AMOUNT_MAX);
        uint32_t entry = entry_make(rank_item(ranks[i]), (uint32_t)amount);

        g_array_append_val(entries, entry);
    }
}

/* Only the words that an exemplar kept lead to it. */
static void drop_trimmed(struct sparse *matrix, const struct rows *vectors, const float *scales)
{
    for (size_t row = 0; row < matrix->rows; row++) {
        matrix->starts[row + 1] = vectors->starts[row + 1];
        for (uint32_t at = vectors->starts[row]; at < vectors->starts[row + 1]; at++)
            matrix->cells[at] =
                (struct cell){entry_column(vectors->entries[at]),
                              (float)entry_amount(vectors->entries[at]) * scales[row]};
    }
}

struct dictionary exemplars_build(const struct dataset *dataset,
                                  const struct vocabulary *vocabulary,
                                  struct exemplar_limits limits)
{
    struct sparse messages =
        sparse_from_words(dataset, vocabulary,
                          (struct word_selection){.word_count = vocabulary_word_count(vocabulary)});
    g_autofree float *scales = g_new(float, messages.rows);
    struct exemplar *exemplars = g_new(struct exemplar, messages.rows);
    struct dictionary dictionary = {.exemplars = exemplars};

    dictionary.vectors =
        rows_build(messages.rows, trim_row, &(struct trimming){&messages, limits.words, scales});
    for (size_t i = 0; i < messages.rows; i++)
        exemplars[i] = (struct exemplar){dataset_example(dataset, i)->category, scales[i]};
    drop_trimmed(&messages, &dictionary.vectors, scales);

    struct sparse words = sparse_transpose(&messages);
    dictionary.postings =
        rows_build(words.rows, trim_row, &(struct trimming){&words, limits.postings, NULL});
    sparse_release(&words);
    sparse_release(&messages);
    return dictionary;
}

void exemplars_release(struct dictionary *dictionary)
{
    g_free((void *)dictionary->exemplars);
    rows_release(&dictionary->vectors);
    rows_release(&dictionary->postings);
    dictionary->exemplars = NULL;
}
