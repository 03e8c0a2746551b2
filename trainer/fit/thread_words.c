/*
 * A passage is a run of a few words. One that many threads hold is boilerplate, whoever wrote it
 * and however it is marked, so its words count for less the more threads hold it.
 */
#include "trainer/fit/thread_words.h"

#include <math.h>
#include <string.h>

#include "model/base/ranking.h"
#include "trainer/base/parallel.h"

enum {
    WORD_LIMIT = 50 * 1000,     /* in the vocabulary */
    WORDS_READ = 1000,          /* of a message */
    WORDS_KEPT = 300,           /* of a thread: its weightiest */
    SURVEY_THREADS = 20 * 1000, /* that words and passages are counted in; see struct holders */
    SURVEY_SLOT_LIMIT = 32 * 1024 * 1024,
    PASSAGE_WORDS = 5,
    THREADS_PER_JOB = 64,
};

static const float zone_counts[ZONE_COUNT] = {
    [ZONE_SUBJECT] = 6, [ZONE_BODY] = 2, [ZONE_QUOTED] = 0.4F, [ZONE_SIGNATURE] = 0.1F};

/* The surveyed threads that hold a word or a passage. */
struct holders {
    uint16_t count;
    uint16_t last; /* its row plus one */
};

struct thread_survey {
    struct thread_words *threads;
    const struct corpus *corpus;
    struct holders *passages; /* by hash; a collision is too small to matter */
    size_t slot_count;
    bool keeps_boilerplate;
    float *weights;  /* by word */
    uint32_t *sizes; /* by row */
};

/* A message without its headers and punctuation. */
struct prose {
    struct term words[WORDS_READ];
    uint32_t numbers[WORDS_READ];
    uint32_t slots[WORDS_READ]; /* of the passage that ends at each word */
    size_t count;
};

static void read_prose(const struct thread_survey *survey, uint32_t example, GArray *buffer,
                       struct prose *prose_r)
{
    struct words words = corpus_words(survey->corpus, example, buffer);
    uint64_t passage = 0;
    size_t count = 0;

    for (size_t i = 0; i < words.count && count < WORDS_READ; i++) {
        const struct word *word = &words.list[i];

        if (word->kind == WORD_MARK || word->zone == ZONE_HEADERS)
            continue;
        /* Older words are shifted out. A template's numbers vary, so all are alike here. */
        passage <<= 64 / PASSAGE_WORDS + 1;
        passage += g_ascii_isdigit(words.text[word->offset]) ? 1 : word->hash;
        prose_r->slots[count] =
            (uint32_t)((passage * UINT64_C(0x9e3779b97f4a7c15) >> 32) * survey->slot_count >> 32);
        __builtin_prefetch(&survey->passages[prose_r->slots[count]]);
        prose_r->words[count++] = (struct term){.key = word->hash, .zone = word->zone};
    }
    prose_r->count = count;
    vocabulary_find(&survey->threads->terms.vocabulary, prose_r->words, count, prose_r->numbers);
}

static void add_holder(struct holders *holders, size_t row)
{
    holders->count += holders->last != row + 1;
    holders->last = (uint16_t)(row + 1);
}

/* A word of one or two threads says nothing of a topic, however often they use it. */
static void survey_threads(struct thread_survey *survey)
{
    const float idf_power = 1.25F;
    const struct thread_words *threads = survey->threads;
    size_t count = MIN(threads->values.rows, SURVEY_THREADS);
    size_t least = count < 200 ? 2 : 3;
    g_autofree struct holders *words = g_new0(struct holders, threads->values.columns + 1);
    g_autoptr(GArray) buffer = g_array_new(FALSE, FALSE, sizeof(struct word));
    struct prose prose;

    survey->slot_count = MIN((size_t)threads->starts[count] * WORDS_READ, SURVEY_SLOT_LIMIT);
    survey->passages = large_new(survey->slot_count, sizeof(struct holders));
    for (size_t row = 0; row < count; row++) {
        for (size_t at = threads->starts[row]; at < threads->starts[row + 1]; at++) {
            read_prose(survey, threads->members[at], buffer, &prose);
            for (size_t i = 0; i < prose.count; i++) {
                add_holder(&words[prose.numbers[i]], row);
                add_holder(&survey->passages[prose.slots[i]], row);
            }
        }
    }
    survey->weights = g_new0(float, threads->values.columns + 1);
    for (size_t word = 0; word < threads->values.columns; word++) {
        if (words[word].count >= least)
            survey->weights[word] =
                powf(logf((float)(count + 1) / (float)words[word].count), idf_power);
    }
}

/* From 1 down to a floor, which leaves mail that is all template its meaning. */
static float originality(const struct thread_survey *survey, const struct prose *prose, size_t word)
{
    const float least = 0.05F;
    unsigned holders = 2;

    for (size_t i = word; i < MIN(word + PASSAGE_WORDS, prose->count); i++)
        holders = MAX(holders, survey->passages[prose->slots[i]].count);
    return MAX(2 / (float)holders, least);
}

/* Adds to `counts`, which are by word, and lists in `met` the words that had none. */
static size_t count_words(const struct thread_survey *survey, size_t row, GArray *buffer,
                          float *counts, uint64_t *met)
{
    const struct thread_words *threads = survey->threads;
    struct prose prose;
    size_t met_count = 0;
    float own = 1;
    float total = 1;

    for (size_t at = threads->starts[row]; at < threads->starts[row + 1]; at++) {
        read_prose(survey, threads->members[at], buffer, &prose);
        for (size_t i = 0; i < prose.count; i++) {
            uint32_t word = prose.numbers[i];
            uint32_t zone = prose.words[i].zone;
            float share = originality(survey, &prose, i);

            own += share;
            total++;
            if (survey->weights[word] == 0)
                continue;
            if (counts[word] == 0)
                met[met_count++] = word;
            counts[word] +=
                zone_counts[zone] * (zone == ZONE_SUBJECT || survey->keeps_boilerplate ? 1 : share);
        }
    }
    threads->own_shares[row] = own / total;
    return met_count;
}

/* Each row is written at a multiple of WORDS_KEPT. */
static void fill_rows(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    const struct thread_survey *survey = context;
    const struct sparse *values = &survey->threads->values;
    g_autoptr(GArray) buffer = g_array_new(FALSE, FALSE, sizeof(struct word));
    g_autofree float *counts = g_new0(float, values->columns + 1);
    g_autofree uint64_t *ranks = g_new(uint64_t, values->columns + 1);

    for (size_t row = begin; row < end; row++) {
        struct cell *cells = values->cells + row * WORDS_KEPT;
        size_t size = count_words(survey, row, buffer, counts, ranks);
        float square = 0;

        for (size_t i = 0; i < size; i++) {
            uint32_t word = (uint32_t)ranks[i];

            ranks[i] = rank_make(log1pf(counts[word]) * survey->weights[word], word);
            counts[word] = 0;
        }
        size = ranks_select(ranks, size, WORDS_KEPT);
        for (size_t i = 0; i < size; i++)
            square += rank_score(ranks[i]) * rank_score(ranks[i]);
        for (size_t i = 0; i < size; i++)
            cells[i] = (struct cell){rank_item(ranks[i]), rank_score(ranks[i]) / sqrtf(square)};
        survey->sizes[row] = (uint32_t)size;
    }
}

/* Returns the number of threads. */
static size_t list_members(struct thread_words *threads, const struct corpus *corpus)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_int64_hash, g_int64_equal);
    size_t count = 0;

    threads->rows = g_new(uint32_t, corpus->example_count);
    threads->members = g_new(uint32_t, corpus->example_count);
    threads->starts = g_new0(uint32_t, corpus->example_count + 2);
    for (size_t i = 0; i < corpus->example_count; i++) {
        const uint32_t *first = g_hash_table_lookup(firsts, &corpus->examples[i].thread);

        if (first == NULL)
            g_hash_table_insert(firsts, &corpus->examples[i].thread, &threads->rows[i]);
        threads->rows[i] = first == NULL ? (uint32_t)count++ : *first;
        threads->starts[threads->rows[i] + 2]++;
    }
    /* Each start stands one place late, and moves up to the next as its members are placed. */
    for (size_t row = 0; row < count; row++)
        threads->starts[row + 2] += threads->starts[row + 1];
    for (uint32_t i = 0; i < corpus->example_count; i++)
        threads->members[threads->starts[threads->rows[i] + 1]++] = i;
    return count;
}

static void count_threads(struct thread_words *threads_r, const struct corpus *corpus,
                          bool keeps_boilerplate)
{
    const struct vocabulary_rules rules = {.shape.kind_lengths[TERM_WORD] = 1, .limit = WORD_LIMIT};
    size_t count = list_members(threads_r, corpus);
    g_autofree uint32_t *sizes = g_new(uint32_t, count);
    struct thread_survey survey = {threads_r, corpus, .keeps_boilerplate = keeps_boilerplate,
                                   .sizes = sizes};
    struct sparse *values = &threads_r->values;

    vocabulary_builder_run(&threads_r->terms, corpus, &rules);
    *values = sparse_new(count, vocabulary_size(&threads_r->terms.vocabulary), count * WORDS_KEPT);
    threads_r->own_shares = g_new(float, count);
    survey_threads(&survey);
    parallel_for(count, THREADS_PER_JOB, fill_rows, &survey);
    for (size_t row = 0; row < count; row++) {
        memmove(values->cells + values->starts[row], values->cells + row * WORDS_KEPT,
                sizes[row] * sizeof(struct cell));
        values->starts[row + 1] = values->starts[row] + sizes[row];
    }
    large_free(survey.passages);
    g_free(survey.weights);
}

void thread_words_count(struct thread_words *threads_r, const struct corpus *corpus,
                        const struct example *examples, size_t count, bool keeps_boilerplate)
{
    struct corpus unlabelled = *corpus;

    unlabelled.examples = g_new(struct example, count);
    unlabelled.example_count = count;
    unlabelled.category_count = 1;
    for (size_t i = 0; i < count; i++)
        unlabelled.examples[i] =
            (struct example){.weight = 1, .thread = examples[i].thread, .words = examples[i].words};
    count_threads(threads_r, &unlabelled, keeps_boilerplate);
    g_free(unlabelled.examples);
}

void thread_words_release(struct thread_words *threads)
{
    vocabulary_builder_release(&threads->terms);
    sparse_release(&threads->values);
    g_free(threads->own_shares);
    g_free(threads->rows);
    g_free(threads->members);
    g_free(threads->starts);
}
