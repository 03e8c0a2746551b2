#include "trainer/fit/model_builder.h"

#include <string.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/bayes.h"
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
    const struct text_settings *text = &dataset->corpus->text;
    manifest->category_count = (uint32_t)dataset->corpus->category_count;
    manifest->text.limit = text->limit;
    manifest->text.keep_subject_tag = text->keep_subject_tag;
    manifest->text.ignored_context = text->ignored_context;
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

struct term_table model_builder_votes(const struct model_builder *builder,
                                      const struct imcm_index *index,
                                      const struct hyperparams *hyperparams)
{
    struct term_table table = imcm_index_table(index, hyperparams->imcm_votes);

    if (hyperparams->learn_vote_strength)
        vote_strength_learn(&table, hyperparams->imcm_votes, builder->dataset,
                            &builder->data.vocabulary);
    return table;
}

void model_builder_learn_rest(struct model_builder *builder, const struct hyperparams *hyperparams)
{
    struct model_data *data = &builder->data;

    data->manifest.sr = hyperparams->sr;
    data->manifest.blend = hyperparams->blend;
    builder->exemplars = dataset_sample(builder->dataset, hyperparams->exemplar_count);
    data->dictionary =
        exemplars_build(&builder->exemplars, &data->vocabulary, hyperparams->exemplars);
    bayes_fit(data, builder->dataset);
}

struct learning {
    struct model_builder *builder;
    const struct hyperparams *hyperparams;
};

/* Each half has stretches that use one core, so they run side by side. */
static void learn_half(void *context, size_t half, size_t end G_GNUC_UNUSED,
                       size_t worker G_GNUC_UNUSED)
{
    const struct learning *learning = context;
    const struct hyperparams *hyperparams = learning->hyperparams;
    struct model_builder *builder = learning->builder;
    struct model_data *data = &builder->data;

    if (half == 0) {
        data->sr = sr_table_fit(builder->dataset, &data->vocabulary, &hyperparams->table);
        model_builder_learn_rest(builder, hyperparams);
    } else {
        imcm_index_build(&builder->index, builder->dataset, &data->vocabulary, &hyperparams->imcm,
                         hyperparams->imcm_votes);
        data->imcm = model_builder_votes(builder, &builder->index, hyperparams);
    }
}

void model_builder_learn(struct model_builder *builder, const struct hyperparams *hyperparams)
{
    weighting_apply(&builder->data.vocabulary, &builder->statistics, &hyperparams->weighting);
    parallel_for(2, 1, learn_half, &(struct learning){builder, hyperparams});
}
