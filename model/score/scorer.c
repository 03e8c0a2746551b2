#include "model/score/scorer.h"

#include <math.h>
#include <string.h>

int scores_winner(const float *scores, size_t count, int except)
{
    int best = except == 0 ? 1 : 0;

    for (int category = best + 1; category < (int)count; category++) {
        if (scores[category] > scores[best] && category != except)
            best = category;
    }
    return best;
}

/* The winner's score less the runner-up's. */
static float scores_lead(const float *scores, size_t count)
{
    int best = scores_winner(scores, count, NO_CATEGORY);

    return scores[best] - scores[scores_winner(scores, count, best)];
}

static bool uses(enum method method, enum method part)
{
    return method == part || method == METHOD_COMBINED;
}

static bool make_room(struct scorer *scorer, const struct bag *bag)
{
    scorer->values = scratch_reserve(&scorer->value_room, bag_size(bag), sizeof(float));
    return scorer->values != NULL;
}

static struct query words_of(const struct scorer *scorer, const struct bag *bag)
{
    return (struct query){bag->entries, scorer->values, bag->kind_ends[TERM_WORD]};
}

static void centre(float *scores, size_t count)
{
    float sum = 0;

    for (size_t i = 0; i < count; i++)
        sum += scores[i];
    for (size_t i = 0; i < count; i++)
        scores[i] -= sum / (float)count;
}

/* The counters hold each word's votes times its value before scaling. */
static void score_imcm(struct scorer *scorer, const struct model_data *data,
                       const struct query *words, float word_scale)
{
    term_table_sum(&data->imcm, words->entries, words->values, words->count, scorer->imcm);
    scorer->imcm_total = 0;
    for (size_t i = 0; i < data->manifest.category_count; i++) {
        scorer->imcm[i] = word_scale > 0 ? roundf(scorer->imcm[i] / word_scale) : 0;
        scorer->imcm_total += scorer->imcm[i];
    }
}

static void add_rest(struct scorer *scorer, const struct model_data *data, const struct bag *bag)
{
    size_t first = bag->kind_ends[TERM_WORD];
    float rest[TABLE_SUMS];

    term_table_prefetch(&data->sr, bag->entries + first, bag_size(bag) - first);
    bag_weigh_rest(bag, &data->vocabulary, scorer->values);
    term_table_sum(&data->sr, bag->entries + first, scorer->values + first, bag_size(bag) - first,
                   rest);
    for (size_t i = 0; i < data->manifest.category_count; i++)
        scorer->sr[i] += rest[i];
}

/* The cascade's later steps: the other terms, and for a close call the solver. */
static bool finish_sr(struct scorer *scorer, const struct model_data *data, const struct bag *bag)
{
    const struct blend *blend = &data->manifest.blend;
    size_t count = data->manifest.category_count;
    struct query words = words_of(scorer, bag);
    float weight = blend->solver_weight;
    float support[CATEGORY_LIMIT];

    if (!scorer->wants_rest) {
        for (size_t i = 0; i < count; i++)
            scorer->sr[i] *= blend->word_gain;
        return true;
    }
    add_rest(scorer, data, bag);
    if (weight <= 0 || scores_lead(scorer->sr, count) >= blend->close_lead ||
        scorer->sr[scores_winner(scorer->sr, count, NO_CATEGORY)] < blend->contested_top)
        return true;
    if (!sr_solve(&scorer->solver, &data->dictionary, &data->manifest.sr, &words, support, count))
        return false;
    for (size_t i = 0; i < count; i++)
        scorer->sr[i] = (1 - weight) * scorer->sr[i] + weight * support[i];
    return true;
}

/* The words' values become their plain counts. */
static void score_bayes(struct scorer *scorer, const struct model_data *data,
                        const struct query *words)
{
    size_t count = data->manifest.category_count;
    float length = 0;

    for (size_t i = 0; i < words->count; i++) {
        if (scorer->values[i] > 0)
            scorer->values[i] = (float)entry_amount(words->entries[i]) / COUNT_UNIT;
        length += scorer->values[i];
    }
    term_table_sum(&data->bayes, words->entries, scorer->values, words->count, scorer->scores);
    for (size_t i = 0; i < count; i++) {
        const struct bayes_category *category = &data->bayes_categories[i];

        scorer->scores[i] += category->log_prior - length * category->log_total;
    }
    centre(scorer->scores, count);
}

static void combine(struct scorer *scorer, const struct model_data *data, enum method method)
{
    size_t count = data->manifest.category_count;
    float weight = method == METHOD_IMCM ? 1 : data->manifest.blend.imcm_weight;

    if (method == METHOD_IMCM)
        memset(scorer->scores, 0, count * sizeof(float));
    else
        memcpy(scorer->scores, scorer->sr, count * sizeof(float));
    if (method == METHOD_SR || scorer->imcm_total <= 0)
        return;
    for (size_t i = 0; i < count; i++)
        scorer->scores[i] += weight / scorer->imcm_total * scorer->imcm[i];
}

bool scorer_begin(struct scorer *scorer, const struct model_data *data, enum method method,
                  const struct bag *bag)
{
    if (!make_room(scorer, bag))
        return false;
    term_table_prefetch(&data->sr, bag->entries, bag->kind_ends[TERM_WORD]);
    float word_scale = bag_weigh_words(bag, &data->vocabulary, scorer->values);
    struct query words = words_of(scorer, bag);

    evidence_from_words(&scorer->evidence, &data->vocabulary, bag);
    scorer->wants_rest = false;
    if (method == METHOD_NB)
        score_bayes(scorer, data, &words);
    if (uses(method, METHOD_IMCM))
        score_imcm(scorer, data, &words, word_scale);
    if (uses(method, METHOD_SR)) {
        term_table_sum(&data->sr, words.entries, words.values, words.count, scorer->sr);
        scorer->wants_rest = scores_lead(scorer->sr, data->manifest.category_count) <
                             data->manifest.blend.clear_lead;
    }
    return true;
}

bool scorer_finish(struct scorer *scorer, const struct model_data *data, enum method method,
                   const struct bag *bag)
{
    size_t count = data->manifest.category_count;

    if (!make_room(scorer, bag) || (uses(method, METHOD_SR) && !finish_sr(scorer, data, bag)))
        return false;
    if (method != METHOD_NB)
        combine(scorer, data, method);

    int best = scores_winner(scorer->scores, count, NO_CATEGORY);
    /* Log odds grow with a message's length, which the other scores do not. */
    float unit = method == METHOD_NB ? 1 + (float)scorer->evidence.known_words : 1;
    scorer->evidence.top = scorer->scores[best] / unit;
    scorer->evidence.lead = scores_lead(scorer->scores, count) / unit;
    scorer->best = scorer->evidence.known_words > 0 ? best : NO_CATEGORY;
    return true;
}

void scorer_release(struct scorer *scorer)
{
    sr_solver_release(&scorer->solver);
    scratch_release(&scorer->value_room);
}

void scorer_term_contributions(const struct model_data *data, enum method method, uint32_t term,
                               float *contributions_r)
{
    const struct term_table *table = method == METHOD_NB     ? &data->bayes
                                     : method == METHOD_IMCM ? &data->imcm
                                                             : &data->sr;

    term_table_row(table, term, contributions_r);
    if (method == METHOD_NB && term < table->row_count) {
        for (size_t i = 0; i < table->category_count; i++)
            contributions_r[i] -= data->bayes_categories[i].log_total;
    }
    centre(contributions_r, table->category_count);
}
