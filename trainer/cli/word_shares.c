#include "trainer/cli/word_shares.h"

#include <glib.h>
#include <math.h>

#include "model/base/ranking.h"

struct contributions {
    const struct words *words;
    GHashTable *first_places; /* by a word's hash: where it first stands, plus one */
    float *by_place;          /* a word's contribution, at its first place */
    float *by_term;           /* not yet given to a word */
};

static void credit(struct contributions *contributions, size_t place, float contribution)
{
    gpointer hash = (gpointer)&contributions->words->list[place].hash;

    if (!g_hash_table_contains(contributions->first_places, hash))
        g_hash_table_insert(contributions->first_places, hash, GSIZE_TO_POINTER(place + 1));
    contributions
        ->by_place[GPOINTER_TO_SIZE(g_hash_table_lookup(contributions->first_places, hash)) - 1] +=
        contribution;
}

/* A repeated term's whole contribution goes to its first occurrence. */
static void credit_kind(struct contributions *contributions, const struct vocabulary *vocabulary,
                        enum term_kind kind)
{
    struct term_cursor cursor = {.words = contributions->words, .kind = kind};
    struct term terms[TERM_BATCH];
    uint32_t numbers[TERM_BATCH];
    size_t count;

    while ((count = terms_next(&cursor, terms)) > 0) {
        vocabulary_find(vocabulary, terms, count, numbers);
        for (size_t i = 0; i < count; i++) {
            float contribution = contributions->by_term[numbers[i]];

            contributions->by_term[numbers[i]] = 0;
            if (kind == TERM_PAIR) {
                size_t partner = terms[i].word - 1;

                while (partner > 0 && !terms_joins_pairs(contributions->words, partner))
                    partner--;
                credit(contributions, partner, contribution /= 2);
            }
            credit(contributions, terms[i].word, contribution);
        }
    }
}

/* `sign` is -1 for the rival's words. */
static json_t *strongest(const struct contributions *contributions, float sign, size_t limit)
{
    size_t places = contributions->words->count + contributions->words->skimmed;
    g_autofree uint64_t *ranks = g_new(uint64_t, places);
    json_t *list = json_array();
    size_t count = 0;
    double total = 0;

    for (uint32_t place = 0; place < places; place++) {
        float pull = sign * contributions->by_place[place];

        total += fabsf(pull);
        if (pull > 0 && contributions->words->list[place].kind != WORD_MARK)
            ranks[count++] = rank_make(pull, place);
    }
    count = ranks_best(ranks, count, limit);
    for (size_t i = 0; i < count; i++) {
        const struct word *word = &contributions->words->list[rank_item(ranks[i])];

        json_array_append_new(
            list, json_pack("{ss% sf}", "word", contributions->words->text + word->offset,
                            (size_t)word->length, "share", rank_score(ranks[i]) / total));
    }
    return list;
}

void word_shares(const struct model_data *data, enum method method, const struct trace *trace,
                 const int classes[2], size_t limit, json_t *lists_r[2])
{
    g_autoptr(GHashTable) first_places = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree float *by_place = g_new0(float, trace->words->count + trace->words->skimmed);
    g_autofree float *by_term = g_new0(float, vocabulary_size(&data->vocabulary) + 1);
    struct contributions contributions = {trace->words, first_places, by_place, by_term};
    const struct bag *bag = &trace->bag;
    float weights[TABLE_SUMS];

    for (uint32_t i = 0; i < bag_text_size(bag); i++) {
        uint32_t term = entry_column(bag->entries[i]);

        scorer_term_contributions(data, method, term, weights);
        by_term[term] = trace->scorer.values[i] * (weights[classes[0]] - weights[classes[1]]);
    }
    for (int kind = 0; kind < TERM_TEXT_KINDS; kind++)
        credit_kind(&contributions, &data->vocabulary, kind);
    lists_r[0] = strongest(&contributions, 1, limit);
    lists_r[1] = strongest(&contributions, -1, limit);
}
