#include "trainer/fit/vocabulary_builder.h"

#include <stdlib.h>
#include <string.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/algebra.h"
#include "trainer/fit/dataset.h"

enum {
    /* In a larger archive, a term that this many messages lack would not make the limit. */
    SAMPLE_MESSAGES = 50 * 1000,
    FIRST_SLOTS = 1 << 12,
    TERMS_PER_BUCKET = 5,
};

/* How far a kind is favoured when terms compete for room. */
static uint32_t priority_of(size_t kind)
{
    return kind == TERM_WORD || kind >= TERM_SENDER ? 6 : kind == TERM_PAIR ? 2 : 3;
}

struct slot {
    uint64_t key;
    uint32_t frequency; /* 0 in an empty slot */
    uint32_t last_message;
};

struct spelling {
    uint64_t key;
    const char *text;
    size_t length;
};

/* One kind's terms, in open addressing. */
struct histogram {
    struct slot *slots;
    size_t slot_count;
    size_t used;
};

struct survey {
    const struct corpus *corpus;
    const struct vocabulary_rules *rules;
    GArray *sample;
    struct histogram histograms[TERM_KINDS];
    GArray *spellings;
};

static struct slot *home_slot(const struct histogram *histogram, uint64_t key)
{
    return &histogram->slots[(key >> 32) * histogram->slot_count >> 32];
}

static struct slot *find_slot(const struct histogram *histogram, uint64_t key)
{
    struct slot *slot = home_slot(histogram, key);

    while (slot->frequency != 0 && slot->key != key)
        slot = slot + 1 < histogram->slots + histogram->slot_count ? slot + 1 : histogram->slots;
    return slot;
}

static void make_room(struct histogram *histogram)
{
    if (histogram->slots != NULL && 3 * (histogram->used + TERM_BATCH) < 2 * histogram->slot_count)
        return;
    struct histogram larger = {.slot_count = MAX(3 * histogram->slot_count, FIRST_SLOTS),
                               .used = histogram->used};

    larger.slots = large_new(larger.slot_count, sizeof(struct slot));
    for (size_t i = 0; i < histogram->slot_count; i++) {
        if (histogram->slots[i].frequency != 0)
            *find_slot(&larger, histogram->slots[i].key) = histogram->slots[i];
    }
    large_free(histogram->slots);
    *histogram = larger;
}

static void histogram_message(struct survey *survey, struct histogram *histogram,
                              struct term_cursor cursor, uint32_t message)
{
    const struct words *words = cursor.words;
    struct term terms[TERM_BATCH];
    size_t count;

    while ((count = terms_next(&cursor, terms)) > 0) {
        make_room(histogram);
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(home_slot(histogram, terms[i].key), 1);
        for (size_t i = 0; i < count; i++) {
            struct slot *slot = find_slot(histogram, terms[i].key);

            if (cursor.kind == TERM_WORD && slot->frequency == 0) {
                const struct word *word = &words->list[terms[i].word];
                struct spelling spelling = {word->hash, words->text + word->offset, word->length};

                g_array_append_val(survey->spellings, spelling);
            }
            histogram->used += slot->frequency == 0;
            slot->key = terms[i].key;
            slot->frequency += (slot->last_message != message) | survey->rules->by_occurrence;
            slot->last_message = message;
        }
    }
}

static void histogram_kind(void *context, size_t kind, size_t end G_GNUC_UNUSED,
                           size_t worker G_GNUC_UNUSED)
{
    struct survey *survey = context;
    g_autoptr(GArray) buffer = g_array_new(FALSE, FALSE, sizeof(struct word));
    struct histogram histogram = {0};

    for (guint i = 0; i < survey->sample->len && survey->rules->shape.kind_lengths[kind] > 0; i++) {
        uint32_t example = g_array_index(survey->sample, uint32_t, i);
        struct words words =
            kind < TERM_SENDER ? corpus_words(survey->corpus, example, buffer) : (struct words){0};

        histogram_message(survey, &histogram,
                          (struct term_cursor){&words, survey->corpus->examples[example].context,
                                               .kind = kind,
                                               .paired_words = survey->rules->shape.paired_words},
                          i + 1);
    }
    survey->histograms[kind] = histogram;
}

/* Whole frequencies are in or out together: the least priority at which the terms fit. */
static uint32_t least_priority(const struct survey *survey)
{
    enum {
        TIERS = 4096
    };
    size_t sizes[TIERS] = {0};
    size_t total = 0;

    for (size_t kind = 0; kind < TERM_KINDS; kind++) {
        const struct histogram *histogram = &survey->histograms[kind];
        uint32_t priority = priority_of(kind);

        for (size_t i = 0; i < histogram->slot_count; i++)
            sizes[MIN((uint64_t)histogram->slots[i].frequency * priority, TIERS - 1)]++;
    }
    for (uint32_t tier = TIERS - 1; tier > 0; tier--) {
        total += sizes[tier];
        if (total > survey->rules->limit)
            return tier + 1;
    }
    return 1;
}

static int most_frequent_first(const void *left, const void *right)
{
    const struct slot *a = left;
    const struct slot *b = right;

    if (a->frequency != b->frequency)
        return a->frequency > b->frequency ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

/* Moves the terms that are kept to the front of the histogram, in order. Returns how many. */
static size_t keep_terms(struct histogram *histogram, uint32_t least, size_t skipped, size_t room)
{
    size_t count = 0;

    for (size_t i = 0; i < histogram->slot_count; i++) {
        histogram->slots[count] = histogram->slots[i];
        count += histogram->slots[i].frequency >= least;
    }
    if (count <= skipped)
        return 0;
    qsort(histogram->slots, count, sizeof(struct slot), most_frequent_first);
    count = MIN(count - skipped, room);
    memmove(histogram->slots, histogram->slots + skipped, count * sizeof(struct slot));
    return count;
}

/* A key whose check is taken stays unfindable, as a bucket may hold each check only once. */
static bool place(struct bucket *bucket, const struct bucket *last, uint64_t key, uint32_t number)
{
    for (; bucket < last; bucket++) {
        for (size_t i = 0; i < BUCKET_SLOTS; i++) {
            if (bucket->numbers[i] == 0) {
                bucket->checks[i] = (uint32_t)key;
                bucket->numbers[i] = number + 1;
            }
            if (bucket->checks[i] == (uint32_t)key)
                return true;
        }
    }
    return false;
}

/* False if a spill reached the last bucket, which has to stay empty. */
static bool fill_buckets(struct vocabulary *vocabulary, const struct histogram *histograms)
{
    struct bucket *buckets = large_new(vocabulary->bucket_count, sizeof(*buckets));
    uint32_t number = 0;

    large_free(vocabulary->buckets);
    vocabulary->buckets = buckets;
    for (size_t kind = 0; kind < TERM_KINDS; kind++) {
        for (const struct slot *slot = histograms[kind].slots;
             number < vocabulary->shape.kind_ends[kind]; slot++) {
            if (!place(buckets + vocabulary_home(vocabulary, slot->key),
                       buckets + vocabulary->bucket_count - 1, slot->key, number++))
                return false;
        }
    }
    return true;
}

static GString *spell_words(const struct vocabulary *vocabulary, const GArray *spellings)
{
    size_t count = vocabulary_word_count(vocabulary);
    g_autofree struct spelling *ordered = g_new0(struct spelling, count);
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < spellings->len; i++) {
        const struct spelling *spelling = &g_array_index(spellings, struct spelling, i);
        uint32_t number;

        vocabulary_find(vocabulary, &(struct term){.key = spelling->key}, 1, &number);
        if (number < count && ordered[number].text == NULL)
            ordered[number] = *spelling;
    }
    for (size_t i = 0; i < count; i++) {
        g_string_append_len(text, ordered[i].text, (gssize)ordered[i].length);
        g_string_append_c(text, '\0');
    }
    return text;
}

void vocabulary_builder_run(struct vocabulary_builder *terms_r, const struct corpus *corpus,
                            const struct vocabulary_rules *rules)
{
    g_autoptr(GArray) all = examples_where(corpus, true, true);
    g_autoptr(GArray) sample = examples_sample(corpus, all, SAMPLE_MESSAGES);
    g_autoptr(GArray) spellings = g_array_new(FALSE, FALSE, sizeof(struct spelling));
    struct survey survey = {corpus, rules, sample, .spellings = spellings};
    struct vocabulary *vocabulary = &terms_r->vocabulary;
    size_t size = 0;

    *terms_r = (struct vocabulary_builder){.vocabulary.shape = rules->shape};
    parallel_for(TERM_KINDS, 1, histogram_kind, &survey);
    uint32_t least = rules->by_occurrence ? 1 : least_priority(&survey);
    for (size_t kind = 0; kind < TERM_KINDS; kind++) {
        uint32_t priority = priority_of(kind);

        terms_r->least_messages[kind] = (least + priority - 1) / priority;
        size += keep_terms(&survey.histograms[kind], terms_r->least_messages[kind],
                           kind == TERM_WORD ? rules->stop_words : 0, rules->limit - size);
        vocabulary->shape.kind_ends[kind] = (uint32_t)size;
    }
    vocabulary->bucket_count = size / TERMS_PER_BUCKET + 2;
    while (!fill_buckets(vocabulary, survey.histograms))
        vocabulary->bucket_count += vocabulary->bucket_count / 32 + 1;
    terms_r->spellings = spell_words(vocabulary, spellings);
    for (size_t kind = 0; kind < TERM_KINDS; kind++)
        large_free(survey.histograms[kind].slots);
}

void vocabulary_builder_release(struct vocabulary_builder *terms)
{
    large_free(terms->vocabulary.buckets);
    g_string_free(terms->spellings, TRUE);
}
