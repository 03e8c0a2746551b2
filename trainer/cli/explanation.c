#include "trainer/cli/explanation.h"

#include "model/base/ranking.h"
#include "model/score/classifier.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/context_share.h"
#include "trainer/cli/verdict_line.h"
#include "trainer/cli/word_shares.h"

enum {
    VOTES_SHOWN = 3,
    WORDS_SHOWN = 10,
    EXEMPLARS_SHOWN = 5,
};

struct explainer {
    struct model *combined; /* it has IMCM's and SR's files */
    struct model *bayes;
    struct classifier *classifier;
    struct classifier *without_context;
    struct sr_solver solver;
    struct verdict_lines *lines;
    struct model_file exemplar_file;
    const char **sources; /* by exemplar; NULL for all but the model's owner */
};

static const struct model *model_for(const struct explainer *explainer, enum method method)
{
    return method == METHOD_NB ? explainer->bayes : explainer->combined;
}

static bool open_sources(struct explainer *explainer, struct failure *failure)
{
    const struct model *model = explainer->combined;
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
    const char *path = model_version_path(model);
    bool ok = ((explainer->classifier = classifier_new()) != NULL &&
               (explainer->without_context = classifier_new()) != NULL) ||
              fail_no_memory(failure);

    ok = ok &&
         (explainer->combined = model_open(path, METHOD_COMBINED, MODEL_MAPPED, failure)) != NULL &&
         (explainer->bayes = model_open(path, METHOD_NB, MODEL_MAPPED, failure)) != NULL;
    if (ok && open_sources(explainer, failure))
        explainer->lines = verdict_lines_new(explainer->combined, true);
    else
        explainer_free(&explainer);
    return explainer;
}

/* No category can have the name that stands for "none". */
static const char *class_name(const struct model *model, int label)
{
    return label < (int)model_category_count(model) ? model_category_name(model, label)
                                                    : UNSURE_NAME;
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
    const struct model *model = explainer->combined;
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
        g_autofree char *source =
            explainer->sources != NULL ? safe_text(explainer->sources[exemplar]) : NULL;

        json_array_append_new(list,
                              json_pack("{ss ss? sf}", "category", class_name(model, category),
                                        "source", source, "coefficient", rank_score(ranks[i])));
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

/* The winner's rival may be "none". */
static int rival_of(const struct explainer *explainer, const struct verdict *verdict)
{
    const struct model_data *data = model_data(model_for(explainer, verdict->method));

    return scores_winner(classifier_trace(explainer->classifier)->scorer.scores,
                         manifest_class_count(&data->manifest), verdict->best);
}

static void add_words(json_t *object, const struct explainer *explainer,
                      const struct verdict *verdict, size_t limit)
{
    const struct model *model = model_for(explainer, verdict->method);
    const struct trace *trace = classifier_trace(explainer->classifier);
    int sides[] = {verdict->best, rival_of(explainer, verdict)};
    json_t *words = json_object();

    if (verdict->best != NO_CATEGORY) {
        json_t *lists[2];

        word_shares(model_data(model), verdict->method, trace, sides, limit, lists);
        for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
            json_object_set_new(words, class_name(model, sides[i]), lists[i]);
    }
    json_object_set_new(object, "words", words);
    json_object_set_new(object, "opening_only", json_boolean(!trace->words->complete));
}

static json_t *leading_classes(const struct model *model, const float *probabilities, size_t limit)
{
    size_t count = manifest_class_count(&model_data(model)->manifest);
    uint64_t ranks[CLASS_LIMIT];
    json_t *leaders = json_object();

    for (uint32_t label = 0; label < count; label++)
        ranks[label] = rank_make(probabilities[label], label);
    count = ranks_best(ranks, count, limit);
    for (size_t i = 0; i < count; i++)
        json_object_set_new(leaders, class_name(model, (int)rank_item(ranks[i])),
                            json_real(rank_score(ranks[i])));
    return leaders;
}

/* Commonest first. */
static json_t *earlier_mail(const struct model *model, struct history found)
{
    g_autofree uint64_t *ranks = g_new(uint64_t, found.count);
    json_t *counts = json_object();

    for (size_t i = 0; i < found.count; i++)
        ranks[i] = rank_make(found.entries[i].messages, found.entries[i].label);
    size_t count = ranks_best(ranks, found.count, SIZE_MAX);
    for (size_t i = 0; i < count; i++)
        json_object_set_new(counts, class_name(model, (int)rank_item(ranks[i])),
                            json_integer((json_int_t)rank_score(ranks[i])));
    return counts;
}

static json_t *describe_parts(const struct model *model, const struct context_share *share)
{
    static const char *const names[CONTEXT_PARTS] = {
        [CLUE_SENDER] = "sender",   [CLUE_PARTICIPANTS] = "participants", [CLUE_LIST] = "list",
        [CLUE_THREAD] = "thread",   [CLUE_SUBJECT] = "subject",           [PART_LATELY] = "lately",
        [PART_TABLE] = "addresses",
    };
    json_t *parts = json_pack("{s{sf}}", "text", "share", share->text);

    for (int part = 0; part < CONTEXT_PARTS; part++) {
        struct history found = share->recalled[part];

        if (share->parts[part] != 0 || found.count > 0)
            json_object_set_new(parts, names[part],
                                json_pack("{sf so*}", "share", share->parts[part], "messages",
                                          found.count > 0 ? earlier_mail(model, found) : NULL));
    }
    return parts;
}

static bool add_stages(json_t *object, struct explainer *explainer, const struct mail *mail,
                       const struct verdict *verdict, size_t limit)
{
    const struct model *model = model_for(explainer, verdict->method);
    const struct scorer *full = &classifier_trace(explainer->classifier)->scorer;
    struct text bare = mail->text;
    struct context_share share;
    struct verdict unused;

    if (!scorer_is_stacked(model_data(model), verdict->method) || verdict->best == NO_CATEGORY)
        return true;
    bare.context_count = 0;
    if (!classifier_run(explainer->without_context, model,
                        &(struct verdict_settings){.method = verdict->method}, &bare, &unused))
        return false;
    context_share_measure(model_data(model), full,
                          &classifier_trace(explainer->without_context)->scorer, verdict->best,
                          rival_of(explainer, verdict), &share);
    json_object_set_new(object, "stages",
                        json_pack("{so so}", "text",
                                  leading_classes(model, share.text_alone, limit), "context",
                                  leading_classes(model, full->scores, limit)));
    json_object_set_new(object, "pull", describe_parts(model, &share));
    return true;
}

static bool add_methods(json_t *object, struct explainer *explainer, const struct mail *mail,
                        size_t limit)
{
    json_t *methods = json_object();

    json_object_set_new(object, "methods", methods);
    for (int method = 0; method < METHOD_COUNT; method++) {
        const struct model *model = model_for(explainer, method);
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

    if (!classifier_run(explainer->classifier, model_for(explainer, settings->method), settings,
                        &mail->text, &verdict) ||
        !classifier_cut_skimmed(explainer->classifier))
        return NULL;
    json_t *object = verdict_object(explainer, mail, &verdict);

    add_words(object, explainer, &verdict, all ? SIZE_MAX : WORDS_SHOWN);
    if (!add_stages(object, explainer, mail, &verdict, all ? SIZE_MAX : VOTES_SHOWN) ||
        json_object_set_new(object, "exemplars", exemplars(explainer, all)) != 0 ||
        !add_methods(object, explainer, mail, all ? SIZE_MAX : VOTES_SHOWN))
        g_clear_pointer(&object, json_decref);
    return object;
}

void explainer_free(struct explainer **explainer)
{
    if (*explainer == NULL)
        return;
    verdict_lines_free(&(*explainer)->lines);
    model_free(&(*explainer)->combined);
    model_free(&(*explainer)->bayes);
    classifier_free(&(*explainer)->classifier);
    classifier_free(&(*explainer)->without_context);
    sr_solver_release(&(*explainer)->solver);
    file_close(&(*explainer)->exemplar_file);
    g_free((*explainer)->sources);
    g_clear_pointer(explainer, g_free);
}
