#include "trainer/cli/explanation.h"

#include "model/base/ranking.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/contribution.h"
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
    float support[CATEGORY_LIMIT];

    bag_weigh_words(&trace->bag, &parts->vocabulary, values);
    if (!sr_solve(solver, &parts->dictionary, &parts->manifest.sr, &query, support,
                  model_category_count(model)))
        return NULL;
    g_autofree uint64_t *ranks = g_new(uint64_t, solver->count);
    json_t *list = json_array();

    for (uint32_t i = 0; i < solver->count; i++)
        ranks[i] = rank_make(solver->beta[i], solver->exemplars[i]);
    size_t count = ranks_best(ranks, solver->count, all ? SIZE_MAX : EXEMPLARS_SHOWN);
    for (size_t i = 0; i < count && (all || rank_score(ranks[i]) > 0); i++) {
        uint32_t exemplar = rank_item(ranks[i]);
        int category = (int)parts->dictionary.exemplars[exemplar].category;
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

static void add_words(json_t *object, const struct explainer *explainer,
                      const struct verdict *verdict, size_t limit)
{
    const struct model *model = explainer->models[verdict->method];
    const struct trace *trace = classifier_trace(explainer->classifier);
    json_t *words = json_object();

    if (verdict->best != NO_CATEGORY) {
        int sides[] = {verdict->best,
                       scores_winner(trace->scorer.scores, verdict->category_count, verdict->best)};

        for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
            json_object_set_new(words, model_category_name(model, sides[i]),
                                pull_words(model_data(model), verdict->method, trace, sides[i],
                                           sides[1 - i], limit));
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
