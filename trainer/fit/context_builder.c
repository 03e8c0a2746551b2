#include "trainer/fit/context_builder.h"

#include <math.h>

#include "model/base/ranking.h"
#include "trainer/fit/sr_dual_solver.h"
#include "trainer/fit/term_table_builder.h"

enum {
    REMEMBERED_MESSAGES = 100 * 1000,
    FEW_ADDRESSES = 4,
    NAMING_MESSAGES = 8,
};

/* In messages: how quickly the past fades, for each use of it. */
static const float history_span = 300;
static const float lately_span = 200;
static const float just_now_span = 20;

/* One message's use of one key. */
struct sighting {
    uint64_t key;
    float weight;
    uint16_t label;
    bool is_addressee; /* a list, or a participant other than the sender */
};

static float fade(float age, float span)
{
    return age >= 0 ? expf(-age / span) : 0;
}

static struct class_prior *find_priors(const struct dataset *dataset, const float *ages)
{
    size_t count = dataset->corpus->class_count;
    struct class_prior *priors = g_new0(struct class_prior, count);
    struct class_prior total = {0};

    for (size_t i = 0; i < dataset_size(dataset); i++) {
        const struct example *example = dataset_example(dataset, i);
        struct class_prior *prior = &priors[example->category];
        float weight = MIN(example_presence(example), 1);
        float age = example->guessed ? -1 : ages[i];
        struct class_prior part = {weight, weight * fade(age, lately_span),
                                   weight * fade(age, just_now_span)};

        *prior = (struct class_prior){prior->size + part.size, prior->lately + part.lately,
                                      prior->just_now + part.just_now};
        total = (struct class_prior){total.size + part.size, total.lately + part.lately,
                                     total.just_now + part.just_now};
    }
    /* Recent shares are drawn towards the overall one by this many imagined messages. */
    const float pull = 10;
    for (struct class_prior *prior = priors; prior < priors + count; prior++) {
        float share = (prior->size + 1) / (total.size + (float)count);

        prior->size = logf(share);
        prior->lately = logf((prior->lately / share + pull) / (total.lately + pull));
        prior->just_now = logf((prior->just_now / share + pull) / (total.just_now + pull));
    }
    return priors;
}

static void sight(GArray *sightings, const struct example *example, float weight)
{
    struct sighting sighting = {example->key, weight, (uint16_t)example->category, false};
    bool sender_next = false;

    g_array_append_val(sightings, sighting);
    for (size_t i = 0; i < example->context.count; i++) {
        const struct context_key *key = &example->context.keys[i];
        bool is_participant = key->kind == CONTEXT_PARTICIPANT;

        sighting.key = key->key;
        sighting.is_addressee = (is_participant && !sender_next) || key->kind == CONTEXT_LIST;
        sender_next = key->kind == CONTEXT_SENDER || (sender_next && !is_participant);
        if (is_participant || key->kind == CONTEXT_LIST || key->kind == CONTEXT_SENDER ||
            key->kind == CONTEXT_SUBJECT)
            g_array_append_val(sightings, sighting);
    }
}

static int by_key(const void *left, const void *right)
{
    const struct sighting *a = left;
    const struct sighting *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->label - b->label;
}

/* Of the newest mail, sorted. Counts each class's messages among it. */
static GArray *list_sightings(const struct dataset *dataset, const float *ages, size_t *sizes)
{
    GArray *sightings = g_array_new(false, false, sizeof(struct sighting));
    g_autofree uint64_t *ranks = g_new(uint64_t, dataset_size(dataset));
    size_t count = 0;

    for (uint32_t i = 0; i < dataset_size(dataset); i++) {
        if (!dataset_example(dataset, i)->guessed)
            ranks[count++] = rank_make(ages[i] >= 0 ? -ages[i] : -INFINITY, i);
    }
    count = ranks_select(ranks, count, REMEMBERED_MESSAGES);
    for (size_t i = 0; i < count; i++) {
        uint32_t at = rank_item(ranks[i]);
        const struct example *example = dataset_example(dataset, at);

        sight(sightings, example, example->weight * (1 + 6 * fade(ages[at], history_span)));
        sizes[example->category]++;
    }
    g_array_sort(sightings, by_key);
    return sightings;
}

/*
 * Appends the entries for one key's sightings. An addressee that much of a class has, and little
 * else, is how that archive was made: live mail may well come to another address.
 */
static void add_entries(GArray *entries, const struct sighting *sightings, size_t count,
                        const size_t *sizes)
{
    guint first_entry = entries->len;
    bool names_class = false;
    float total = 0;

    for (size_t i = 0; i < count; i++)
        total += sightings[i].weight;
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint16_t label = sightings[first].label;
        size_t addressed = 0;
        float weight = 0;

        for (; end < count && sightings[end].label == label; end++) {
            weight += sightings[end].weight;
            addressed += sightings[end].is_addressee;
        }
        size_t messages = end - first;
        struct history_entry entry = {sightings->key, label, (uint16_t)MIN(messages, UINT16_MAX),
                                      (uint16_t)(MIN(weight / total, 1) * HISTORY_WHOLE), false};

        names_class |= addressed >= NAMING_MESSAGES && 10 * addressed >= 3 * sizes[label] &&
                       10 * messages >= 8 * count;
        g_array_append_val(entries, entry);
    }
    for (guint i = first_entry; i < entries->len; i++)
        g_array_index(entries, struct history_entry, i).names_class = names_class;
}

static void mute_naming_keys(const struct history *history, const struct vocabulary *vocabulary)
{
    for (size_t i = 0; i < history->count; i++) {
        uint32_t term;

        if (!history->entries[i].names_class)
            continue;
        vocabulary_find(vocabulary, &(struct term){.key = history->entries[i].key}, 1, &term);
        if (term < vocabulary_size(vocabulary))
            ((float *)vocabulary->weights)[term] = 0;
    }
}

void history_build(struct model_data *data, const struct dataset *dataset)
{
    size_t sizes[CLASS_LIMIT] = {0};
    g_autofree float *ages = dataset_ages(dataset);
    g_autoptr(GArray) sightings = list_sightings(dataset, ages, sizes);
    const struct sighting *list = (const struct sighting *)sightings->data;
    GArray *entries = g_array_new(false, false, sizeof(struct history_entry));

    for (size_t first = 0, end = 0; first < sightings->len; first = end) {
        while (end < sightings->len && list[end].key == list[first].key)
            end++;
        add_entries(entries, list + first, end - first, sizes);
    }
    data->history.count = entries->len;
    data->history.entries = (struct history_entry *)g_array_free(entries, false);
    data->priors = find_priors(dataset, ages);
    mute_naming_keys(&data->history, &data->vocabulary);
}

void context_table_fit(struct model_data *data, const struct dataset *dataset,
                       const struct sr_table_settings *settings)
{
    const struct vocabulary *vocabulary = &data->vocabulary;
    const uint32_t *ends = vocabulary->shape.kind_ends;
    struct sr_table_settings fitting = *settings;

    fitting.context_word_rows = MIN(settings->context_word_rows, vocabulary_word_count(vocabulary));
    data->manifest.context_word_rows = fitting.context_word_rows;
    data->context =
        fitting.context_word_rows > 0 && ends[TERM_FILE_NAME] - ends[TERM_SUBJECT] > FEW_ADDRESSES
            ? sr_table_fit(dataset, vocabulary, &fitting)
            : term_table_build(0, dataset->corpus->class_count, ROUND_COMPACT, NULL, NULL);
}

void context_release(struct model_data *data)
{
    g_free((void *)data->history.entries);
    g_free((void *)data->priors);
    term_table_release(&data->context);
}
