#include "model/score/spellings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/score/scorer.h"

struct spellings {
    const struct model *model;
    struct model_file file;
    const uint32_t *message_counts;
    size_t count;
    const char *list[];
};

struct spellings *spellings_open(const struct model *model, struct failure *failure)
{
    size_t count = vocabulary_word_count(&model_data(model)->vocabulary);
    struct spellings *spellings = calloc(1, sizeof(*spellings) + count * sizeof(const char *));

    if (spellings == NULL) {
        fail_no_memory(failure);
        return NULL;
    }
    spellings->model = model;
    spellings->count = count;
    if (model_open_file(model, FILE_SPELLINGS, &spellings->file, failure)) {
        const struct section *sections = spellings->file.sections;

        spellings->message_counts = sections[1].data;
        if (section_split_strings(sections[0], spellings->list, count) &&
            sections[1].size == count * sizeof(uint32_t))
            return spellings;
        file_fail_contents(model_version_path(model), FILE_SPELLINGS, failure);
    }
    spellings_free(&spellings);
    return NULL;
}

void spellings_free(struct spellings **spellings)
{
    if (*spellings != NULL)
        file_close(&(*spellings)->file);
    free(*spellings);
    *spellings = NULL;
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

void spellings_top_words(const struct spellings *spellings, enum method method, size_t count,
                         struct scored_word *words_r)
{
    const struct model_data *data = model_data(spellings->model);
    size_t categories = data->manifest.category_count;
    float contributions[TABLE_SUMS];

    memset(words_r, 0, categories * count * sizeof(*words_r));
    for (uint32_t word = 0; word < spellings->count; word++) {
        /* A word that comes up often says more of a category than an equally strong rare one. */
        float reach = logf(1 + (float)spellings->message_counts[word]);

        scorer_term_contributions(data, method, word, contributions);
        for (size_t i = 0; i < categories; i++) {
            float score = contributions[i] * reach * data->vocabulary.weights[word];

            if (score > 0)
                offer(words_r + i * count, count,
                      (struct scored_word){spellings->list[word], score});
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

bool spellings_related(const struct spellings *spellings, uint64_t hash,
                       struct scored_word *words_r, size_t count, struct failure *failure)
{
    struct model_file file;
    uint32_t word;
    uint32_t rank = 0;

    if (!model_open_file(spellings->model, FILE_VECTORS, &file, failure))
        return false;
    if (file.sections[0].size == sizeof(rank))
        memcpy(&rank, file.sections[0].data, sizeof(rank));
    const int8_t *vectors = file.sections[1].data;
    size_t vector_count = rank > 0 ? file.sections[1].size / rank : 0;
    if (vector_count > spellings->count)
        vector_count = spellings->count;

    memset(words_r, 0, count * sizeof(*words_r));
    vocabulary_find(&model_data(spellings->model)->vocabulary, &(struct term){.key = hash}, 1,
                    &word);
    for (size_t other = 0; other < vector_count && word < vector_count; other++) {
        float score = cosine(vectors + (size_t)word * rank, vectors + other * rank, rank);

        if (other != word && score > 0)
            offer(words_r, count, (struct scored_word){spellings->list[other], score});
    }
    file_close(&file);
    return true;
}
