#include "trainer/fit/fit.h"

#include "trainer/fit/bayes.h"
#include "trainer/fit/calibrate.h"
#include "trainer/fit/recipe.h"
#include "trainer/fit/term_table_builder.h"
#include "trainer/fit/writer.h"

/* A model in memory, with what was made on the way to it. */
struct draft {
    struct parts parts;
    struct term_statistics statistics;
    struct imcm_index index;
    struct lesson exemplars;
};

static void draft_learn(struct draft *draft, const struct lesson *lesson,
                        const struct term_census *census, const struct recipe *recipe)
{
    struct parts *parts = &draft->parts;

    memset(draft, 0, sizeof(*draft));
    parts->manifest.category_count = (uint32_t)lesson->corpus->category_count;
    parts->manifest.sr = recipe->sr;
    parts->manifest.blend = recipe->blend;
    term_statistics_gather(&draft->statistics, lesson, census);
    parts->vocabulary = census->vocabulary;
    parts->vocabulary.weights = weighting_apply(&draft->statistics, recipe->powers);
    parts->sr = support_fit(lesson, &parts->vocabulary, &recipe->support);
    imcm_index_build(&draft->index, lesson, &parts->vocabulary, &recipe->imcm);
    parts->imcm = imcm_index_table(&draft->index, recipe->imcm_votes);
    draft->exemplars = lesson_sample(lesson, recipe->exemplar_count);
    parts->dictionary = exemplars_build(&draft->exemplars, &parts->vocabulary, recipe->exemplars);
    bayes_fit(parts, lesson);
}

static void draft_release(struct draft *draft)
{
    g_free((void *)draft->parts.vocabulary.weights);
    g_free((void *)draft->parts.bayes_categories);
    term_table_release(&draft->parts.sr);
    term_table_release(&draft->parts.imcm);
    term_table_release(&draft->parts.bayes);
    exemplars_release(&draft->parts.dictionary);
    term_statistics_release(&draft->statistics);
    imcm_index_release(&draft->index);
    lesson_release(&draft->exemplars);
}

bool fit_model(struct corpus *corpus, const struct fit_request *request,
               struct fit_report *report_r, struct failure *failure)
{
    struct recipe recipe = recipe_start(request->settings, corpus);
    struct calibration calibrations[METHOD_COUNT];
    struct term_census census;
    struct bags bags;
    struct draft draft;

    *report_r = (struct fit_report){0};
    if (!algebra_load(failure))
        return false;
    request->progress(request->progress_context, "counting terms");
    term_census_take(&census, corpus, &recipe.census);
    bags_count(&bags, corpus, &census.vocabulary);
    corpus_drop_words(corpus);

    struct lesson held_in = {corpus, &bags, examples_where(corpus, true, false)};
    struct lesson held_out = {corpus, &bags, examples_where(corpus, false, true)};
    struct lesson all = {corpus, &bags, examples_where(corpus, true, true)};

    request->progress(request->progress_context, "trying held-out mail");
    draft_learn(&draft, &held_in, &census, &recipe);
    if (recipe.sr.shortlist == 0)
        g_array_set_size(held_out.examples, MIN(held_out.examples->len, 50));
    report_r->trial_count = lesson_size(&held_out);
    report_r->trials = g_new(struct trial, report_r->trial_count);
    for (int method = 0; method < METHOD_COUNT; method++) {
        g_autofree struct outcome *outcomes = trials_run(&draft.parts, method, &held_out);

        calibrate(&calibrations[method], method, outcomes, lesson_size(&held_out));
        for (size_t i = 0; i < report_r->trial_count && method == (int)request->verdict->method;
             i++)
            report_r->trials[i] =
                (struct trial){lesson_index(&held_out, i), outcomes[i].best,
                               confidence_doubt(&calibrations[method], request->verdict,
                                                &outcomes[i].evidence) == DOUBT_NONE,
                               confidence_of(&calibrations[method], &outcomes[i].evidence)};
    }
    draft_release(&draft);

    request->progress(request->progress_context, "learning from all mail");
    draft_learn(&draft, &all, &census, &recipe);
    draft.parts.manifest.text = corpus->text;
    memcpy(draft.parts.manifest.calibrations, calibrations, sizeof(calibrations));
    struct annex annex = {census.spellings, draft.statistics.messages, &draft.index.vectors,
                          &draft.exemplars};
    bool saved = writer_save(request->folder, &draft.parts, &annex, report_r->model_id, failure);
    if (saved)
        report_r->choices = recipe_json(&recipe);
    else
        g_clear_pointer(&report_r->trials, g_free);
    draft_release(&draft);
    lesson_release(&held_in);
    lesson_release(&held_out);
    lesson_release(&all);
    bags_release(&bags);
    term_census_release(&census);
    return saved;
}
