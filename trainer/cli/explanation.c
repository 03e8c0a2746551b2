#include "trainer/cli/explanation.h"

#include <math.h>

#include "model/base/ranking.h"
#include "model/score/classifier.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/verdict_line.h"

enum {
    VOTES_SHOWN = 3,
    WORDS_SHOWN = 10,
    EXEMPLARS_SHOWN = 5,
};

struct explainer {
    struct model *models[METHOD_COUNT];
    struct classifier *classifier;
    struct sr_solver solver;
    struct verdict_lines *lines;
    struct model_file exemplar_file;
    const char **sources; /* by exemplar; NULL for all but the model's owner */
};

static bool open_sources(struct explainer *explainer, struct failure *failure)
{
    const struct model *model = explainer->models[METHOD_SR];
    size_t count = model_data(model)->dictionary.vectors.count;

    if (!model_open_file(model, FILE_EXEMPLARS, &explainer->exemplar_file, failure))
        return failure->status == EX_NOPERM;
    explainer->sources = g_new(const char *, count);
    return section_split_strings(explainer->exemplar_file.sections[0], explainer->sources, count) ||
           file_fail_contents(model_version_path(model), FILE_EXEMPLARS, failure);
}

struct explainer *explainer_open(const struct model *model, struct failure *failure)
{
    struct explainer *explainer = g_new0(struct explainer, 1);
    bool ok = (explainer->classifier = classifier_new()) != NULL || fail_no_memory(failure);

    for (int method = 0; method < METHOD_COUNT && ok; method++) {
        explainer->models[method] =
            model_open(model_version_path(model), method, MODEL_MAPPED, failure);
        ok = explainer->models[method] != NULL;
    }
    if (ok && open_sources(explainer, failure))
        explainer->lines = verdict_lines_new(explainer->models[METHOD_COMBINED], true);
    else
        explainer_free(&explainer);
    return explainer;
}

static json_t *leading_votes(const struct model *model, const struct verdict *verdict, size_t limit)
{
    int leaders[CATEGORY_LIMIT];
    size_t count = verdict_leaders(verdict, leaders, MIN(limit, CATEGORY_LIMIT));
    json_t *votes = json_object();

    for (size_t i = 0; i < count; i++)
        json_object_set_new(votes, model_category_name(model, leaders[i]),
                            json_integer(verdict->votes[leaders[i]]));
    return votes;
}

/* The solver runs here even where the table's lead made that needless for the verdict. */
static json_t *exemplars(struct explainer *explainer, bool all)
{
    const struct model *model = explainer->models[METHOD_SR];
    const struct model_data *parts = model_data(model);
    const struct trace *trace = classifier_trace(explainer->classifier);
    size_t word_count = trace->bag.kind_ends[TERM_WORD];
    g_autofree float *values = g_new(float, word_count);
    struct query query = {trace->bag.entries, values, word_count};
    struct sr_solver *solver = &explainer->solver;
    float support[CLASS_LIMIT];

    bag_weigh_words(&trace->bag, &parts->vocabulary, values);
    if (!sr_solve(solver, &parts->dictionary, &parts->manifest.sr, &query, support,
                  manifest_class_count(&parts->manifest)))
        return NULL;
    g_autofree uint64_t *ranks = g_new(uint64_t, solver->count);
    json_t *list = json_array();

    for (uint32_t i = 0; i < solver->count; i++)
        ranks[i] = rank_make(solver->beta[i], solver->exemplars[i]);
    size_t count = ranks_best(ranks, solver->count, all ? SIZE_MAX : EXEMPLARS_SHOWN);
    for (size_t i = 0; i < count && (all || rank_score(ranks[i]) > 0); i++) {
        uint32_t exemplar = rank_item(ranks[i]);
        int category = (int)parts->dictionary.exemplars[exemplar].category;
        if (category == (int)model_category_count(model))
            continue;
        g_autofree char *source =
            explainer->sources != NULL ? safe_text(explainer->sources[exemplar]) : NULL;

        json_array_append_new(list, json_pack("{ss ss? sf}", "category",
                                              model_category_name(model, category), "source",
                                              source, "coefficient", rank_score(ranks[i])));
    }
    return list;
}

/* `classify`'s object, so that the two commands cannot differ in form. */
static json_t *verdict_object(const struct explainer *explainer, const struct mail *mail,
                              const struct verdict *verdict)
{
    g_autoptr(GString) line = g_string_new(NULL);

    verdict_lines_append(explainer->lines, mail->source, verdict, line);
    return json_loads(line->str, 0, NULL);
}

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

static json_t *strongest(const struct contributions *contributions, size_t limit)
{
    g_autofree uint64_t *ranks = g_new(uint64_t, contributions->words->count);
    json_t *list = json_array();
    size_t count = 0;
    double total = 0;

    for (uint32_t place = 0; place < contributions->words->count; place++) {
        total += fabsf(contributions->by_place[place]);
        if (contributions->by_place[place] > 0)
            ranks[count++] = rank_make(contributions->by_place[place], place);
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

/*
 * Up to `limit` words that favoured `category` over `rival` in the method's main table, strongest
 * first. A word answers for its prefix and characters too, and for half of each pair that it is in.
 */
static json_t *contributing_words(const struct model_data *data, enum method method,
                                  const struct trace *trace, int category, int rival, size_t limit)
{
    g_autoptr(GHashTable) first_places = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autofree float *by_place = g_new0(float, trace->words->count);
    g_autofree float *by_term = g_new0(float, vocabulary_size(&data->vocabulary) + 1);
    struct contributions contributions = {trace->words, first_places, by_place, by_term};
    const struct bag *bag = &trace->bag;
    float weights[TABLE_SUMS];

    for (uint32_t i = 0; i < bag_text_size(bag); i++) {
        uint32_t term = entry_column(bag->entries[i]);

        scorer_term_contributions(data, method, term, weights);
        by_term[term] = trace->scorer.values[i] * (weights[category] - weights[rival]);
    }
    for (int kind = 0; kind < TERM_TEXT_KINDS; kind++)
        credit_kind(&contributions, &data->vocabulary, kind);
    return strongest(&contributions, limit);
}

static void add_words(json_t *object, const struct explainer *explainer,
                      const struct verdict *verdict, size_t limit)
{
    const struct model *model = explainer->models[verdict->method];
    const struct trace *trace = classifier_trace(explainer->classifier);
    json_t *words = json_object();

    if (verdict->best != NO_CATEGORY && verdict->category_count > 1) {
        int sides[] = {verdict->best,
                       scores_winner(trace->scorer.scores, verdict->category_count, verdict->best)};

        for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
            json_object_set_new(words, model_category_name(model, sides[i]),
                                contributing_words(model_data(model), verdict->method, trace,
                                                   sides[i], sides[1 - i], limit));
    }
    json_object_set_new(object, "words", words);
}

static bool add_methods(json_t *object, struct explainer *explainer, const struct mail *mail,
                        size_t limit)
{
    json_t *methods = json_object();

    json_object_set_new(object, "methods", methods);
    for (int method = 0; method < METHOD_COUNT; method++) {
        const struct model *model = explainer->models[method];
        struct verdict verdict;

        if (!classifier_run(explainer->classifier, model,
                            &(struct verdict_settings){.method = method}, &mail->text, &verdict))
            return false;
        json_object_set_new(methods, method_name(method), leading_votes(model, &verdict, limit));
    }
    return true;
}

json_t *explainer_run(struct explainer *explainer, const struct verdict_settings *settings,
                      const struct mail *mail, bool all)
{
    struct verdict verdict;

    if (!classifier_run(explainer->classifier, explainer->models[settings->method], settings,
                        &mail->text, &verdict))
        return NULL;
    json_t *object = verdict_object(explainer, mail, &verdict);

    add_words(object, explainer, &verdict, all ? SIZE_MAX : WORDS_SHOWN);
    if (json_object_set_new(object, "exemplars", exemplars(explainer, all)) != 0 ||
        !add_methods(object, explainer, mail, all ? SIZE_MAX : VOTES_SHOWN))
        g_clear_pointer(&object, json_decref);
    return object;
}

void explainer_free(struct explainer **explainer)
{
    if (*explainer == NULL)
        return;
    verdict_lines_free(&(*explainer)->lines);
    for (int method = 0; method < METHOD_COUNT; method++)
        model_free(&(*explainer)->models[method]);
    classifier_free(&(*explainer)->classifier);
    sr_solver_release(&(*explainer)->solver);
    file_close(&(*explainer)->exemplar_file);
    g_free((*explainer)->sources);
    g_clear_pointer(explainer, g_free);
}
