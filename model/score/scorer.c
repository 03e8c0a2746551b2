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
    for (size_t i = 0; i < manifest_class_count(&data->manifest); i++) {
        scorer->imcm[i] = word_scale > 0 ? roundf(scorer->imcm[i] / word_scale) : 0;
        scorer->imcm_total += scorer->imcm[i];
    }
}

/* The words' values become their plain counts. */
static void score_bayes(struct scorer *scorer, const struct model_data *data,
                        const struct query *words)
{
    size_t count = manifest_class_count(&data->manifest);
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
    size_t count = manifest_class_count(&data->manifest);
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

/* Where an opening's words leave a doubt, more words settle it as well as its other terms do. */
static bool needs_more_than_words(const struct scorer *scorer, const struct manifest *manifest,
                                  const struct bag *bag)
{
    if (bag->is_opening)
        return bag->skimmed;
    return bag->kind_ends[TERM_WORD] < manifest->exit_words ||
           scores_lead(scorer->sr, manifest_class_count(manifest)) < manifest->blend.clear_lead;
}

bool scorer_add_words(struct scorer *scorer, const struct model_data *data, enum method method,
                      const struct bag *bag)
{
    if (!make_room(scorer, bag))
        return false;
    term_table_prefetch(&data->sr, bag->entries, bag->kind_ends[TERM_WORD]);
    float word_scale = bag_weigh_words(bag, &data->vocabulary, scorer->values);
    struct query words = words_of(scorer, bag);

    evidence_from_words(&scorer->evidence, &data->vocabulary, bag);
    scorer->wants_rest = scorer->solved = false;
    if (method == METHOD_NB)
        score_bayes(scorer, data, &words);
    if (uses(method, METHOD_IMCM))
        score_imcm(scorer, data, &words, word_scale);
    if (uses(method, METHOD_SR)) {
        term_table_sum(&data->sr, words.entries, words.values, words.count, scorer->sr);
        scorer->wants_rest = needs_more_than_words(scorer, &data->manifest, bag);
    }
    return true;
}

bool scorer_add_rest(struct scorer *scorer, const struct model_data *data, enum method method,
                     const struct bag *bag)
{
    size_t count = manifest_class_count(&data->manifest);
    size_t first = bag->kind_ends[TERM_WORD];
    size_t rest_count = bag_text_size(bag) - first;
    float rest[TABLE_SUMS];

    if (!scorer->wants_rest) {
        for (size_t i = 0; i < count && uses(method, METHOD_SR); i++)
            scorer->sr[i] *= data->manifest.blend.word_gain;
        return true;
    }
    if (!make_room(scorer, bag))
        return false;
    term_table_prefetch(&data->sr, bag->entries + first, rest_count);
    bag_weigh_rest(bag, &data->vocabulary, scorer->values);
    term_table_sum(&data->sr, bag->entries + first, scorer->values + first, rest_count, rest);
    for (size_t i = 0; i < count; i++)
        scorer->sr[i] += rest[i];
    return true;
}

bool scorer_tries_opening(const struct model_data *data, enum method method)
{
    return data->manifest.opening_lead > 0 && uses(method, METHOD_SR);
}

bool scorer_opening_is_clear(const struct scorer *scorer, const struct model_data *data)
{
    return scores_lead(scorer->sr, manifest_class_count(&data->manifest)) >=
           data->manifest.opening_lead;
}

static bool solve_close_call(struct scorer *scorer, const struct model_data *data,
                             const struct bag *bag)
{
    const struct blend *blend = &data->manifest.blend;
    size_t count = manifest_class_count(&data->manifest);
    struct query words = words_of(scorer, bag);
    float weight = blend->solver_weight;
    float support[CLASS_LIMIT];

    if (scorer->solved || !scorer->wants_rest || weight <= 0 ||
        scores_lead(scorer->sr, count) >= blend->close_lead ||
        scorer->sr[scores_winner(scorer->sr, count, NO_CATEGORY)] < blend->contested_top)
        return true;
    if (!sr_solve(&scorer->solver, &data->dictionary, &data->manifest.sr, &words, support, count))
        return false;
    for (size_t i = 0; i < count; i++)
        scorer->sr[i] = (1 - weight) * scorer->sr[i] + weight * support[i];
    scorer->solved = true;
    return true;
}

static bool score_context(struct scorer *scorer, const struct model_data *data,
                          const struct bag *bag, float *scores_r)
{
    uint32_t *entries = scratch_reserve(&scorer->context_entries, bag_size(bag), sizeof(*entries));
    float *values = scratch_reserve(&scorer->context_values, bag_size(bag), sizeof(*values));

    if (entries == NULL || values == NULL)
        return false;
    size_t count = bag_context_rows(bag, &data->vocabulary, data->manifest.context_word_rows,
                                    scorer->values, entries, values);
    term_table_sum(&data->context, entries, values, count, scores_r);
    return true;
}

static bool stack(struct scorer *scorer, const struct model_data *data, const struct bag *bag,
                  struct context_span context)
{
    bool has_table = data->context.row_count > 0;
    float table[TABLE_SUMS];
    struct stack_input input = {
        .class_count = manifest_class_count(&data->manifest),
        .category_count = data->manifest.category_count,
        .sr = scorer->sr,
        .imcm = scorer->imcm,
        .imcm_total = scorer->imcm_total,
        .table = has_table ? table : scorer->sr,
        .priors = data->priors,
        .recollections = scorer->recollections,
        .recollection_count = history_recall(&data->history, context, scorer->recollections),
    };

    scorer->recollection_count = input.recollection_count;
    scorer->features = scratch_reserve(&scorer->feature_room, input.class_count, sizeof(stack_row));
    if (scorer->features == NULL || (has_table && !score_context(scorer, data, bag, table)))
        return false;
    stack_features(&input, scorer->features);
    for (size_t label = 0; label < input.class_count && scorer->ignores_lists; label++)
        scorer->features[label][FEATURE_CLUES + CLUE_LIST] = 0;
    stack_probabilities(data->manifest.stack_weights, scorer->features[0], input.class_count,
                        scorer->scores);
    return true;
}

static void weigh_winner(struct scorer *scorer, const struct model_data *data, enum method method)
{
    size_t count = manifest_class_count(&data->manifest);
    int best = scores_winner(scorer->scores, data->manifest.category_count, NO_CATEGORY);
    int rival = scores_winner(scorer->scores, count, best);
    bool stacked = scorer_is_stacked(data, method);
    struct evidence *evidence = &scorer->evidence;
    /* Log odds grow with a message's length, which the other scores do not. */
    float unit = method == METHOD_NB ? 1 + (float)evidence->known_words : 1;

    evidence->top = stacked ? scorer->sr[best] : scorer->scores[best] / unit;
    evidence->lead = (scorer->scores[best] - scorer->scores[rival]) / unit;
    evidence->winner = best;
    evidence->probability = stacked ? scorer->scores[best] : -1;
    evidence->belonging = stacked ? fmaxf(scorer->features[best][FEATURE_CLUES + CLUE_THREAD],
                                          scorer->features[best][FEATURE_CLUES + CLUE_LIST])
                                  : 0;
    evidence->none_is_rival = rival == (int)data->manifest.category_count;
    scorer->best = evidence->known_words > 0 ? best : NO_CATEGORY;
}

bool scorer_finish(struct scorer *scorer, const struct model_data *data, enum method method,
                   const struct bag *bag, struct context_span context)
{
    if (!solve_close_call(scorer, data, bag))
        return false;
    if (scorer_is_stacked(data, method)) {
        if (!stack(scorer, data, bag, context))
            return false;
    } else if (method != METHOD_NB) {
        combine(scorer, data, method);
    }
    weigh_winner(scorer, data, method);
    return true;
}

void scorer_release(struct scorer *scorer)
{
    sr_solver_release(&scorer->solver);
    scratch_release(&scorer->value_room);
    scratch_release(&scorer->feature_room);
    scratch_release(&scorer->context_entries);
    scratch_release(&scorer->context_values);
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
