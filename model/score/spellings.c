#include "model/score/spellings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/score/scorer.h"

struct model_lexicon {
    const struct model *model;
    struct model_file file;
    const uint32_t *message_counts;
    size_t count;
    const char *spellings[];
};

struct model_lexicon *model_lexicon_open(const struct model *model, struct failure *failure)
{
    size_t count = vocabulary_word_count(&model_parts(model)->vocabulary);
    struct model_lexicon *lexicon = calloc(1, sizeof(*lexicon) + count * sizeof(const char *));

    if (lexicon == NULL) {
        fail_no_memory(failure);
        return NULL;
    }
    lexicon->model = model;
    lexicon->count = count;
    if (model_open_file(model, FILE_SPELLINGS, &lexicon->file, failure)) {
        const struct section *sections = lexicon->file.sections;

        lexicon->message_counts = sections[1].data;
        if (section_split_strings(sections[0], lexicon->spellings, count) &&
            sections[1].size == count * sizeof(uint32_t))
            return lexicon;
        file_fail_contents(model_version_path(model), FILE_SPELLINGS, failure);
    }
    model_lexicon_free(&lexicon);
    return NULL;
}

void model_lexicon_free(struct model_lexicon **lexicon)
{
    if (*lexicon != NULL)
        file_close(&(*lexicon)->file);
    free(*lexicon);
    *lexicon = NULL;
}

/* Keeps `list` sorted, highest first. */
static void offer(struct scored_word *list, size_t count, struct scored_word word)
{
    size_t place = count;

    for (; place > 0 && (list[place - 1].spelling == NULL || list[place - 1].score < word.score);
         place--) {
        if (place < count)
            list[place] = list[place - 1];
    }
    if (place < count)
        list[place] = word;
}

void model_lexicon_top_words(const struct model_lexicon *lexicon, enum method method, size_t count,
                             struct scored_word *words_r)
{
    const struct parts *parts = model_parts(lexicon->model);
    size_t categories = parts->manifest.category_count;
    float pulls[TABLE_SUMS];

    memset(words_r, 0, categories * count * sizeof(*words_r));
    for (uint32_t word = 0; word < lexicon->count; word++) {
        /* A word that comes up often says more of a category than an equally strong rare one. */
        float reach = logf(1 + (float)lexicon->message_counts[word]);

        scorer_term_pulls(parts, method, word, pulls);
        for (size_t i = 0; i < categories; i++) {
            float score = pulls[i] * reach * parts->vocabulary.weights[word];

            if (score > 0)
                offer(words_r + i * count, count,
                      (struct scored_word){lexicon->spellings[word], score});
        }
    }
}

static float cosine(const int8_t *left, const int8_t *right, size_t rank)
{
    float product = 0;
    float left_square = 0;
    float right_square = 0;

    for (size_t i = 0; i < rank; i++) {
        product += (float)(left[i] * right[i]);
        left_square += (float)(left[i] * left[i]);
        right_square += (float)(right[i] * right[i]);
    }
    return product == 0 ? 0 : product / sqrtf(left_square * right_square);
}

bool model_lexicon_related(const struct model_lexicon *lexicon, uint64_t hash,
                           struct scored_word *words_r, size_t count, struct failure *failure)
{
    struct model_file file;
    uint32_t word;
    uint32_t rank = 0;

    if (!model_open_file(lexicon->model, FILE_VECTORS, &file, failure))
        return false;
    if (file.sections[0].size == sizeof(rank))
        memcpy(&rank, file.sections[0].data, sizeof(rank));
    const int8_t *vectors = file.sections[1].data;
    size_t vector_count = rank > 0 ? file.sections[1].size / rank : 0;
    if (vector_count > lexicon->count)
        vector_count = lexicon->count;

    memset(words_r, 0, count * sizeof(*words_r));
    vocabulary_find(&model_parts(lexicon->model)->vocabulary, &(struct term){.key = hash}, 1,
                    &word);
    for (size_t other = 0; other < vector_count && word < vector_count; other++) {
        float score = cosine(vectors + (size_t)word * rank, vectors + other * rank, rank);

        if (other != word && score > 0)
            offer(words_r, count, (struct scored_word){lexicon->spellings[other], score});
    }
    file_close(&file);
    return true;
}
