#include "model/score/classifier.h"

#include <math.h>
#include <stdlib.h>

enum {
    VOTES_PER_UNIT = 1000
};

struct classifier {
    struct segmenter *segmenter;
    struct bag_counter counter;
    struct words opening;
    struct trace trace;
};

struct classifier *classifier_new(void)
{
    struct classifier *classifier = calloc(1, sizeof(*classifier));

    if (classifier != NULL && (classifier->segmenter = segmenter_new()) == NULL)
        classifier_free(&classifier);
    return classifier;
}

/* Anything that is not a positive number gives none. */
static uint32_t whole_votes(float votes)
{
    const float most = 1e9F;

    return votes > 0 ? (uint32_t)((votes < most ? votes : most) + 0.5F) : 0;
}

static void vote_posteriors(struct verdict *verdict, const float *log_odds)
{
    float total = 0;

    for (size_t i = 0; i < verdict->category_count; i++)
        total += expf(log_odds[i] - log_odds[verdict->best]);
    for (size_t i = 0; i < verdict->category_count; i++)
        verdict->votes[i] =
            whole_votes(VOTES_PER_UNIT * expf(log_odds[i] - log_odds[verdict->best]) / total);
}

static void vote(struct verdict *verdict, const struct scorer *scorer)
{
    size_t count = verdict->category_count;
    enum method method = verdict->method;

    if (method == METHOD_NB) {
        vote_posteriors(verdict, scorer->scores);
        return;
    }
    for (size_t i = 0; i < count; i++)
        verdict->votes[i] = whole_votes(method == METHOD_IMCM ? scorer->imcm[i]
                                                              : VOTES_PER_UNIT * scorer->scores[i]);
    if (method != METHOD_IMCM)
        verdict->sr_best = scores_winner(scorer->sr, count, NO_CATEGORY);
    if (method != METHOD_SR && scorer->imcm_total > 0) {
        verdict->imcm_best = scores_winner(scorer->imcm, count, NO_CATEGORY);
        verdict->imcm_votes = whole_votes(scorer->imcm[verdict->imcm_best]);
        verdict->imcm_total = whole_votes(scorer->imcm_total);
    }
}

/* `words` is NULL if the segmenter ran out of memory. */
static bool score_words(struct classifier *classifier, const struct model_data *data,
                        enum method method, const struct words *words)
{
    struct trace *trace = &classifier->trace;

    trace->words = words;
    return words != NULL &&
           bag_count_words(&classifier->counter, &data->vocabulary, words, &trace->bag) &&
           scorer_add_words(&trace->scorer, data, method, &trace->bag);
}

static bool score_rest(struct classifier *classifier, const struct model_data *data,
                       enum method method)
{
    struct trace *trace = &classifier->trace;

    if (trace->scorer.wants_rest &&
        !bag_count_rest(&classifier->counter, &data->vocabulary, trace->words, &trace->bag))
        return false;
    return scorer_add_rest(&trace->scorer, data, method, &trace->bag);
}

static bool score_text(struct classifier *classifier, const struct model_data *data,
                       enum method method, const struct text *text)
{
    struct segmenter *segmenter = classifier->segmenter;
    struct trace *trace = &classifier->trace;

    if (!score_words(classifier, data, method,
                     scorer_tries_opening(data, method) ? segmenter_open(segmenter, text)
                                                        : segmenter_run(segmenter, text)))
        return false;
    if (!score_rest(classifier, data, method))
        return false;
    if (trace->words->complete || scorer_opening_is_clear(&trace->scorer, data))
        return true;
    return score_words(classifier, data, method, segmenter_finish(segmenter)) &&
           score_rest(classifier, data, method);
}

static bool score(struct classifier *classifier, const struct model_data *data, enum method method,
                  const struct text *text)
{
    struct trace *trace = &classifier->trace;

    if (!score_text(classifier, data, method, text))
        return false;
    if (scorer_is_stacked(data, method) &&
        !bag_count_context(&classifier->counter, &data->vocabulary, trace->words, context_of(text),
                           &trace->bag))
        return false;
    return scorer_finish(&trace->scorer, data, method, &trace->bag, context_of(text));
}

bool classifier_run(struct classifier *classifier, const struct model *model,
                    const struct verdict_settings *settings, const struct text *text,
                    struct verdict *verdict_r)
{
    const struct model_data *data = model_data(model);
    const struct trace *trace = &classifier->trace;
    const struct scorer *scorer = &trace->scorer;

    if (!score(classifier, data, settings->method, text))
        return false;

    verdict_init(verdict_r, settings->method, DOUBT_NONE, data->manifest.category_count);
    verdict_r->notes = trace->words->notes;
    verdict_r->best = scorer->best;
    if (scorer->best != NO_CATEGORY) {
        vote(verdict_r, scorer);
        verdict_r->confidence = confidence_of(data, settings->method, &scorer->evidence);
    }

    enum doubt doubt = confidence_doubt(data, settings, &scorer->evidence);

    verdict_r->doubt = doubt_after_reading(doubt, verdict_r->notes);
    /* Its headers may be familiar, but nothing is known of text that could not be read. */
    if (doubt == DOUBT_NONE && verdict_r->doubt != DOUBT_NONE && data->manifest.stacked)
        verdict_r->confidence = 0;
    return true;
}

const struct trace *classifier_trace(const struct classifier *classifier)
{
    return &classifier->trace;
}

bool classifier_cut_skimmed(struct classifier *classifier)
{
    if (classifier->trace.words->skimmed == 0)
        return true;

    const struct words *words = segmenter_finish(classifier->segmenter);
    if (words == NULL)
        return false;
    classifier->opening = words_opening(*words);
    classifier->trace.words = &classifier->opening;
    return true;
}

void classifier_free(struct classifier **classifier)
{
    if (*classifier == NULL)
        return;
    segmenter_free(&(*classifier)->segmenter);
    bag_counter_release(&(*classifier)->counter);
    scorer_release(&(*classifier)->trace.scorer);
    free(*classifier);
    *classifier = NULL;
}
