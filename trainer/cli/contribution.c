#include "trainer/cli/contribution.h"

#include <glib.h>
#include <math.h>

#include "model/base/ranking.h"

struct tug {
    const struct words *words;
    GHashTable *first_places; /* by a word's hash: where it first stands, plus one */
    float *by_place;          /* a word's pull, at its first place */
    float *by_term;           /* not yet given to a word */
};

static void credit(struct tug *tug, size_t place, float pull)
{
    gpointer hash = (gpointer)&tug->words->list[place].hash;

    if (!g_hash_table_contains(tug->first_places, hash))
        g_hash_table_insert(tug->first_places, hash, GSIZE_TO_POINTER(place + 1));
    tug->by_place[GPOINTER_TO_SIZE(g_hash_table_lookup(tug->first_places, hash)) - 1] += pull;
}

/* A repeated term's whole pull goes to its first occurrence. */
static void credit_kind(struct tug *tug, const struct vocabulary *vocabulary, enum term_kind kind)
{
    struct term_cursor cursor = {.words = tug->words, .kind = kind};
    struct term terms[TERM_BATCH];
    uint32_t numbers[TERM_BATCH];
    size_t count;

    while ((count = terms_next(&cursor, terms)) > 0) {
        vocabulary_find(vocabulary, terms, count, numbers);
        for (size_t i = 0; i < count; i++) {
            float pull = tug->by_term[numbers[i]];

            tug->by_term[numbers[i]] = 0;
            if (kind == TERM_PAIR) {
                size_t partner = terms[i].word - 1;

                while (partner > 0 && !terms_joins_pairs(tug->words, partner))
                    partner--;
                credit(tug, partner, pull /= 2);
            }
            credit(tug, terms[i].word, pull);
        }
    }
}

static json_t *strongest(const struct tug *tug, size_t limit)
{
    g_autofree uint64_t *ranks = g_new(uint64_t, tug->words->count);
    json_t *list = json_array();
    size_t count = 0;
    double total = 0;

    for (uint32_t place = 0; place < tug->words->count; place++) {
        total += fabsf(tug->by_place[place]);
        if (tug->by_place[place] > 0)
            ranks[count++] = rank_make(tug->by_place[place], place);
    }
    count = ranks_best(ranks, count, limit);
    for (size_t i = 0; i < count; i++) {
        const struct word *word = &tug->words->list[rank_item(ranks[i])];

        json_array_append_new(list, json_pack("{ss% sf}", "word", tug->words->text + word->offset,
                                              (size_t)word->length, "share",
                                              rank_score(ranks[i]) / total));
    }
    return list;
}

json_t *pull_words(const struct model_data *parts, enum method method, const struct trace *trace,
                   int category, int rival, size_t limit)
{
    g_autoptr(GHashTable) first_places = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree float *by_place = g_new0(float, trace->words->count);
    g_autofree float *by_term = g_new0(float, vocabulary_size(&parts->vocabulary) + 1);
    struct tug tug = {trace->words, first_places, by_place, by_term};
    const struct bag *bag = &trace->bag;
    float pulls[TABLE_SUMS];

    for (uint32_t i = 0; i < bag_size(bag); i++) {
        uint32_t term = entry_column(bag->entries[i]);

        scorer_term_contributions(parts, method, term, pulls);
        by_term[term] = trace->scorer.values[i] * (pulls[category] - pulls[rival]);
    }
    for (int kind = 0; kind < TERM_KINDS; kind++)
        credit_kind(&tug, &parts->vocabulary, kind);
    return strongest(&tug, limit);
}
