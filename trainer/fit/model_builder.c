#include "trainer/fit/model_builder.h"

#include <string.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/bayes.h"
#include "trainer/fit/profiles.h"
#include "trainer/fit/term_table_builder.h"
#include "trainer/fit/vote_strength.h"

void draft_begin(struct draft *draft_r, const struct lesson *lesson,
                 const struct term_census *census)
{
    /* Padding is zeroed too, as the manifest is written as it lies. */
    memset(draft_r, 0, sizeof(*draft_r));
    draft_r->lesson = lesson;
    term_statistics_gather(&draft_r->statistics, lesson, census);
    draft_r->parts.vocabulary = census->vocabulary;
    draft_r->parts.vocabulary.profiles =
        profiles_make(lesson, vocabulary_word_count(&census->vocabulary), &draft_r->statistics);

    struct manifest *manifest = &draft_r->parts.manifest;
    const struct text_settings *text = &lesson->corpus->text;
    manifest->category_count = (uint32_t)lesson->corpus->category_count;
    manifest->text.limit = text->limit;
    manifest->text.keep_subject_tag = text->keep_subject_tag;
    g_strlcpy(manifest->text.charset, text->charset, sizeof(text->charset));
    g_strlcpy(manifest->text.headers, text->headers, sizeof(text->headers));
}

void draft_release(struct draft *draft)
{
    draft_release_table(&draft->parts);
    term_table_release(&draft->parts.imcm);
    term_table_release(&draft->parts.bayes);
    g_free((void *)draft->parts.bayes_categories);
    g_free((void *)draft->parts.vocabulary.profiles);
    exemplars_release(&draft->parts.dictionary);
    term_statistics_release(&draft->statistics);
    imcm_index_release(&draft->index);
    lesson_release(&draft->exemplars);
}

void draft_learn_table(struct parts *parts, const struct lesson *lesson,
                       const struct term_statistics *statistics, const struct recipe *recipe)
{
    weighting_apply(&parts->vocabulary, statistics, &recipe->weighting);
    parts->sr = support_fit(lesson, &parts->vocabulary, &recipe->support);
}

void draft_release_table(struct parts *parts)
{
    g_free((void *)parts->vocabulary.weights);
    parts->vocabulary.weights = NULL;
    term_table_release(&parts->sr);
}

struct term_table draft_votes(const struct draft *draft, const struct imcm_index *index,
                              const struct recipe *recipe)
{
    struct term_table table = imcm_index_table(index, recipe->imcm_votes);

    if (recipe->learn_vote_strength)
        vote_strength_learn(&table, recipe->imcm_votes, draft->lesson, &draft->parts.vocabulary);
    return table;
}

void draft_learn_rest(struct draft *draft, const struct recipe *recipe)
{
    struct parts *parts = &draft->parts;

    parts->manifest.sr = recipe->sr;
    parts->manifest.blend = recipe->blend;
    draft->exemplars = lesson_sample(draft->lesson, recipe->exemplar_count);
    parts->dictionary = exemplars_build(&draft->exemplars, &parts->vocabulary, recipe->exemplars);
    bayes_fit(parts, draft->lesson);
}

struct learning {
    struct draft *draft;
    const struct recipe *recipe;
};

/* Each half has stretches that use one core, so they run side by side. */
static void learn_half(void *context, size_t half, size_t end G_GNUC_UNUSED,
                       size_t worker G_GNUC_UNUSED)
{
    const struct learning *learning = context;
    const struct recipe *recipe = learning->recipe;
    struct draft *draft = learning->draft;
    struct parts *parts = &draft->parts;

    if (half == 0) {
        parts->sr = support_fit(draft->lesson, &parts->vocabulary, &recipe->support);
        draft_learn_rest(draft, recipe);
    } else {
        imcm_index_build(&draft->index, draft->lesson, &parts->vocabulary, &recipe->imcm,
                         recipe->imcm_votes);
        parts->imcm = draft_votes(draft, &draft->index, recipe);
    }
}

void draft_learn(struct draft *draft, const struct recipe *recipe)
{
    weighting_apply(&draft->parts.vocabulary, &draft->statistics, &recipe->weighting);
    parallel_for(2, 1, learn_half, &(struct learning){draft, recipe});
}
