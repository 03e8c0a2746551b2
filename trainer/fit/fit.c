#include "trainer/fit/fit.h"

#include <string.h>

#include "trainer/fit/calibrate.h"
#include "trainer/fit/tuning.h"
#include "trainer/fit/writer.h"

enum {
    /* Each solves over all the training mail, which is slow. */
    WHOLE_DICTIONARY_TRIALS = 30
};

struct fitting {
    const struct fit_request *request;
    const struct corpus *corpus;
    struct recipe recipe;
    struct term_census census;
    struct bags bags;
    struct calibration calibrations[METHOD_COUNT];
};

static void announce(const struct fitting *fitting, const char *stage)
{
    fitting->request->progress(fitting->request->progress_context, stage);
}

static struct lesson lesson_of(const struct fitting *fitting, bool held_in, bool held_out)
{
    return (struct lesson){fitting->corpus, &fitting->bags,
                           examples_where(fitting->corpus, held_in, held_out)};
}

static void report_trials(const struct fitting *fitting, const struct lesson *held_out,
                          const struct attempt *attempts, struct fit_report *report)
{
    const struct verdict_settings *settings = fitting->request->verdict;
    const struct calibration *calibration = &fitting->calibrations[settings->method];

    report->trial_count = lesson_size(held_out);
    report->trials = g_new(struct trial, report->trial_count);
    for (size_t i = 0; i < report->trial_count; i++) {
        const struct evidence *evidence = &attempts[i].evidence;

        report->trials[i] = (struct trial){
            .example = lesson_index(held_out, i),
            .best = attempts[i].best,
            .tagged = confidence_doubt(calibration, settings, evidence) == DOUBT_NONE,
            .confidence = confidence_of(calibration, evidence),
        };
    }
}

/* A model that lacks the held-out mail settles the recipe, the confidence and the estimate. */
static void rehearse(struct fitting *fitting, struct fit_report *report)
{
    struct lesson held_in = lesson_of(fitting, true, false);
    struct lesson held_out = lesson_of(fitting, false, true);
    struct draft draft;

    draft_begin(&draft, &held_in, &fitting->census);
    tuning_run(&draft, &fitting->recipe, fitting->request->settings, &held_out);
    announce(fitting, "measuring confidence");
    if (fitting->recipe.sr.shortlist == 0)
        g_array_set_size(held_out.examples, MIN(held_out.examples->len, WHOLE_DICTIONARY_TRIALS));
    for (enum method method = 0; method < METHOD_COUNT; method++) {
        g_autofree struct attempt *attempts = trials_run(&draft.parts, method, &held_out);

        calibrate(&fitting->calibrations[method], method, fitting->corpus->category_count, attempts,
                  lesson_size(&held_out));
        if (method == fitting->request->verdict->method)
            report_trials(fitting, &held_out, attempts, report);
    }
    draft_release(&draft);
    lesson_release(&held_in);
    lesson_release(&held_out);
}

static bool learn_and_save(struct fitting *fitting, struct fit_report *report,
                           struct failure *failure)
{
    struct lesson all = lesson_of(fitting, true, true);
    struct draft draft;

    draft_begin(&draft, &all, &fitting->census);
    draft_learn(&draft, &fitting->recipe);
    memcpy(draft.parts.manifest.calibrations, fitting->calibrations, sizeof(fitting->calibrations));
    announce(fitting, "writing the model");

    struct annex annex = {fitting->census.spellings, draft.statistics.messages,
                          &draft.index.vectors, &draft.exemplars};
    bool saved =
        writer_save(fitting->request->folder, &draft.parts, &annex, report->model_id, failure);
    draft_release(&draft);
    lesson_release(&all);
    return saved;
}

bool fit_model(struct corpus *corpus, const struct fit_request *request,
               struct fit_report *report_r, struct failure *failure)
{
    struct fitting fitting = {request, corpus, .recipe = recipe_start(request->settings, corpus)};
    const struct vocabulary *vocabulary = &fitting.census.vocabulary;

    *report_r = (struct fit_report){0};
    algebra_prepare();
    announce(&fitting, "counting terms");
    term_census_take(&fitting.census, corpus, &fitting.recipe.census);
    bags_count(&fitting.bags, corpus, vocabulary);
    announce(&fitting, "choosing settings on held-out mail");
    rehearse(&fitting, report_r);
    announce(&fitting, "fitting all the mail");

    bool saved = learn_and_save(&fitting, report_r, failure);
    if (saved) {
        report_r->choices = recipe_json(&fitting.recipe);
        json_object_set_new(report_r->choices, "terms", json_integer(vocabulary_size(vocabulary)));
    } else {
        g_clear_pointer(&report_r->trials, g_free);
    }
    bags_release(&fitting.bags);
    term_census_release(&fitting.census);
    return saved;
}
