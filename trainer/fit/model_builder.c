#include "trainer/fit/model_builder.h"

#include <string.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/bayes.h"
#include "trainer/fit/context_builder.h"
#include "trainer/fit/term_table_builder.h"
#include "trainer/fit/vote_strength.h"
#include "trainer/fit/weighting.h"

void model_builder_begin(struct model_builder *builder_r, const struct dataset *dataset,
                         const struct vocabulary_builder *terms)
{
    /* Padding is zeroed too, as the manifest is written as it lies. */
    memset(builder_r, 0, sizeof(*builder_r));
    builder_r->dataset = dataset;
    term_statistics_gather(&builder_r->statistics, dataset, terms);
    builder_r->data.vocabulary = terms->vocabulary;
    builder_r->data.vocabulary.profiles =
        profiles_make(dataset, vocabulary_word_count(&terms->vocabulary), &builder_r->statistics);

    struct manifest *manifest = &builder_r->data.manifest;
    const struct corpus *corpus = dataset->corpus;
    const struct text_settings *text = &corpus->text;
    manifest->category_count = (uint32_t)corpus->category_count;
    if (corpus->class_count > corpus->category_count)
        manifest->none = corpus->has_inbox ? NONE_INBOX : NONE_GUESSED;
    manifest->stacked = true;
    manifest->text.limit = text->limit;
    manifest->text.keep_subject_tag = text->keep_subject_tag;
    manifest->text.ignored_context = text->ignored_context;
    manifest->text.drops_scrub_notices = text->drops_scrub_notices;
    g_strlcpy(manifest->text.charset, text->charset, sizeof(text->charset));
    g_strlcpy(manifest->text.headers, text->headers, sizeof(text->headers));
}

void model_builder_release(struct model_builder *builder)
{
    model_builder_release_table(&builder->data);
    term_table_release(&builder->data.imcm);
    term_table_release(&builder->data.bayes);
    g_free((void *)builder->data.bayes_categories);
    g_free((void *)builder->data.vocabulary.profiles);
    context_release(&builder->data);
    exemplars_release(&builder->data.dictionary);
    term_statistics_release(&builder->statistics);
    imcm_index_release(&builder->index);
    dataset_release(&builder->exemplars);
}

void model_builder_learn_table(struct model_data *data, const struct dataset *dataset,
                               const struct term_statistics *statistics,
                               const struct hyperparams *hyperparams)
{
    weighting_apply(&data->vocabulary, statistics, &hyperparams->weighting);
    data->sr = sr_table_fit(dataset, &data->vocabulary, &hyperparams->table);
}

void model_builder_release_table(struct model_data *data)
{
    g_free((void *)data->vocabulary.weights);
    data->vocabulary.weights = NULL;
    term_table_release(&data->sr);
}

struct learning {
    struct model_builder *builder;
    const struct hyperparams *hyperparams;
};

static void learn_sr(struct model_builder *builder, const struct hyperparams *hyperparams)
{
    struct model_data *data = &builder->data;

    if (data->sr.category_count == 0)
        data->sr = sr_table_fit(builder->dataset, &data->vocabulary, &hyperparams->table);
    builder->exemplars = dataset_sample(builder->dataset, hyperparams->exemplar_count);
    data->dictionary =
        exemplars_build(&builder->exemplars, &data->vocabulary, hyperparams->exemplars);
}

static void learn_imcm(struct model_builder *builder, const struct hyperparams *hyperparams)
{
    struct model_data *data = &builder->data;

    imcm_index_build(&builder->index, builder->dataset, &data->vocabulary, &hyperparams->imcm,
                     hyperparams->imcm_votes);
    data->imcm = imcm_index_table(&builder->index);
    if (hyperparams->learn_vote_strength)
        vote_strength_learn(&data->imcm, hyperparams->imcm_votes, builder->dataset,
                            &data->vocabulary);
}

/* Each part has stretches that use one core, so they run side by side. */
static void learn_part(void *context, size_t part, size_t end G_GNUC_UNUSED,
                       size_t worker G_GNUC_UNUSED)
{
    const struct learning *learning = context;
    const struct hyperparams *hyperparams = learning->hyperparams;
    struct model_builder *builder = learning->builder;

    if (part == 0) {
        learn_sr(builder, hyperparams);
    } else if (part == 1) {
        learn_imcm(builder, hyperparams);
    } else {
        history_build(&builder->data, builder->dataset);
        context_table_fit(&builder->data, builder->dataset, &hyperparams->context_table);
        bayes_fit(&builder->data, builder->dataset);
    }
}

void model_builder_learn(struct model_builder *builder, const struct hyperparams *hyperparams)
{
    struct model_data *data = &builder->data;

    data->manifest.sr = hyperparams->sr;
    data->manifest.blend = hyperparams->blend;
    if (data->vocabulary.weights == NULL)
        weighting_apply(&data->vocabulary, &builder->statistics, &hyperparams->weighting);
    parallel_for(3, 1, learn_part, &(struct learning){builder, hyperparams});
}
