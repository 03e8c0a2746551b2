#include "trainer/fit/fit.h"

#include <string.h>

#include "trainer/fit/calibrate.h"
#include "trainer/fit/exits.h"
#include "trainer/fit/familiarity.h"
#include "trainer/fit/stack_fit.h"
#include "trainer/fit/tuning.h"
#include "trainer/fit/writer.h"

enum {
    /* Each solves over all the training mail, which is slow. */
    WHOLE_DICTIONARY_PREDICTIONS = 30
};

struct fitting {
    const struct fit_request *request;
    const struct corpus *corpus;
    struct hyperparams hyperparams;
    struct vocabulary_builder terms;
    struct bags bags;
    struct self_training *unsorted; /* NULL unless unsorted mail is learnt from */
    struct familiarity_bar bars[CATEGORY_LIMIT];
    struct manifest manifest; /* as validation left it */
};

static void announce(const struct fitting *fitting, const char *stage)
{
    fitting->request->progress(fitting->request->progress_context, stage);
}

static struct dataset dataset_of(const struct fitting *fitting, bool held_in, bool held_out)
{
    return (struct dataset){fitting->corpus, &fitting->bags,
                            examples_where(fitting->corpus, held_in, held_out)};
}

static void decide_all(const struct model_data *data, const struct verdict_settings *settings,
                       struct prediction *predictions, size_t count)
{
    for (struct prediction *one = predictions; one < predictions + count; one++) {
        one->tagged = confidence_doubt(data, settings, &one->evidence) == DOUBT_NONE;
        one->confidence = confidence_of(data, settings->method, &one->evidence);
        if (one->truth == (int)data->manifest.category_count)
            one->truth = NO_CATEGORY;
    }
}

/* A model that lacks the held-out mail settles the hyperparams, the confidence and the estimate. */
static void validate(struct fitting *fitting, struct fit_report *report)
{
    struct dataset held_in = dataset_of(fitting, true, false);
    struct dataset held_out = dataset_of(fitting, false, true);
    struct model_builder builder;

    model_builder_begin(&builder, &held_in, &fitting->terms);
    struct manifest *manifest = &builder.data.manifest;
    bool tuned = fitting->request->settings->weighting == WEIGHTING_AUTO;

    if (tuned)
        tuning_run(&builder, &fitting->hyperparams, &held_out);
    model_builder_learn(&builder, &fitting->hyperparams);
    if (tuned && manifest->blend.solver_weight < 1)
        exits_choose(&builder.data, &held_out);
    announce(fitting, "measuring confidence");
    if (fitting->hyperparams.sr.shortlist == 0)
        g_array_set_size(held_out.examples,
                         MIN(held_out.examples->len, WHOLE_DICTIONARY_PREDICTIONS));
    stack_fit(&builder.data, &held_out, &fitting->hyperparams);
    for (enum method method = 0; method < METHOD_COUNT; method++) {
        g_autofree struct prediction *predictions = predict(&builder.data, method, &held_out);

        calibrate(&builder.data, method, &held_in, &held_out, predictions, fitting->bars);
        if (method == METHOD_COMBINED)
            report->inbox_looks_unsorted = inbox_looks_unsorted(&held_out, predictions);
        if (method == fitting->request->verdict->method)
            report->held_out = g_steal_pointer(&predictions);
    }
    report->held_out_count = dataset_size(&held_out);
    decide_all(&builder.data, fitting->request->verdict, report->held_out, report->held_out_count);
    memcpy(&fitting->manifest, manifest, sizeof(*manifest));
    model_builder_release(&builder);
    dataset_release(&held_in);
    dataset_release(&held_out);
}

static bool learn_and_save(struct fitting *fitting, struct fit_report *report,
                           struct failure *failure)
{
    struct dataset all = dataset_of(fitting, true, true);
    struct model_builder builder;

    model_builder_begin(&builder, &all, &fitting->terms);
    model_builder_learn(&builder, &fitting->hyperparams);
    memcpy(&builder.data.manifest, &fitting->manifest, sizeof(fitting->manifest));
    builder.data.bars = fitting->bars;
    announce(fitting, "writing the model");

    struct annex annex = {fitting->terms.spellings, builder.statistics.messages,
                          &builder.index.vectors, &builder.exemplars};
    bool saved = writer_save(fitting->request, &builder.data, &annex, report->model_id, failure);
    model_builder_release(&builder);
    dataset_release(&all);
    return saved;
}

static void count_terms(struct fitting *fitting, struct corpus *corpus)
{
    announce(fitting, "counting terms");
    fitting->corpus = corpus;
    fitting->hyperparams = hyperparams_start(fitting->request->settings, corpus);
    vocabulary_builder_run(&fitting->terms, corpus, &fitting->hyperparams.vocabulary);
    bags_count(&fitting->bags, corpus, &fitting->terms.vocabulary);
}

static void release_terms(struct fitting *fitting)
{
    self_training_free(&fitting->unsorted);
    bags_release(&fitting->bags);
    vocabulary_builder_release(&fitting->terms);
}

/* Unsorted mail that does not help is not counted, not even for the vocabulary. */
static bool take_in_unsorted(struct fitting *fitting, const struct corpus *corpus,
                             struct unsorted_report *report)
{
    if (corpus->unsorted_count > 0)
        announce(fitting, "finding what the words of unsorted mail mean");
    fitting->unsorted = self_training_new(corpus, report);
    if (fitting->unsorted == NULL)
        return false;
    count_terms(fitting, self_training_corpus(fitting->unsorted));
    announce(fitting, "trying whether unsorted mail helps");
    if (self_training_try(fitting->unsorted, &fitting->terms, &fitting->bags,
                          &fitting->hyperparams))
        return true;
    release_terms(fitting);
    return false;
}

bool fit_model(struct corpus *corpus, const struct fit_request *request,
               struct fit_report *report_r, struct failure *failure)
{
    struct fitting fitting = {.request = request};
    const struct vocabulary *vocabulary = &fitting.terms.vocabulary;

    *report_r = (struct fit_report){0};
    if (!take_in_unsorted(&fitting, corpus, &report_r->unsorted))
        count_terms(&fitting, corpus);
    announce(&fitting, "choosing settings on held-out mail");
    self_training_guess(fitting.unsorted, false);
    validate(&fitting, report_r);
    announce(&fitting, "fitting all the mail");
    self_training_guess(fitting.unsorted, true);

    bool saved = learn_and_save(&fitting, report_r, failure);
    hyperparams_describe(&fitting.hyperparams, vocabulary_size(vocabulary), report_r->choices);
    if (!saved)
        g_clear_pointer(&report_r->held_out, g_free);
    release_terms(&fitting);
    return saved;
}
