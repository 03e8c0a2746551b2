/* Multinomial logistic regression with shared weights and a Gaussian prior. */
#include "trainer/fit/stack_fit.h"

#include <math.h>
#include <string.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/algebra.h"
#include "trainer/fit/predictions.h"

enum {
    ROW_LIMIT = 60 * 1000, /* messages times classes */
    LEAST_MESSAGES = 300,
    MESSAGES_PER_JOB = 16,
};

/* Each message is judged up to three times, so that no weight counts on context being there. */
enum view {
    VIEW_WHOLE,
    VIEW_WITHOUT_LIST,
    VIEW_TEXT_ALONE,
    VIEWS,
};

/* What a weight tends to be, and how firmly it is held there. */
struct prior {
    float weight;
    float pull;
};

/*
 * For mail without dates, and with them. The second come from replays of people's folders, where
 * who wrote lately says as much as the words do. Held-out mail lies further from its model than
 * live mail will, so it is not trusted on what depends on time.
 */
static const struct prior priors[STACK_FEATURES][2] = {
    [FEATURE_SR] = {{2, 3}, {3.4F, 3}},
    [FEATURE_SR_LINEAR] = {{4.5F, 3}, {0, 20}},
    [FEATURE_IMCM] = {{0.35F, 20}, {0.75F, 200}},
    [FEATURE_SIZE] = {{-0.7F, 20}, {-1.15F, 5000}},
    [FEATURE_NONE] = {{0.3F, 10}, {0.3F, 10}},
    [FEATURE_TABLE] = {{1.4F, 3}, {5, 3}},
    [FEATURE_LATELY] = {{0, 1}, {0.2F, 5000}},
    [FEATURE_JUST_NOW] = {{0, 1}, {0.2F, 5000}},
    [FEATURE_SENDER_SEEN] = {{1, 20}, {1.3F, 200}},
    [FEATURE_CLUES + CLUE_SENDER] = {{0.2F, 20}, {0.2F, 200}},
    [FEATURE_CLUES + CLUE_PARTICIPANTS] = {{0.4F, 20}, {0.4F, 200}},
    [FEATURE_CLUES + CLUE_LIST] = {{1.5F, 10}, {1.5F, 10}},
    [FEATURE_CLUES + CLUE_THREAD] = {{2, 10}, {1, 10}},
    [FEATURE_CLUES + CLUE_SUBJECT] = {{0.8F, 20}, {0.8F, 200}},
};

static const float text_alone_weight = 0.3F;
/* Later mail always holds surprises that the held-out mail did not. Replays show how many. */
static const float caution = 0.82F;
/* For the class "none": a wrong tag hides mail, and a missing one only leaves it where it was. */
static const float head_start = 0.8F;

struct sample {
    float weight; /* 0 for a view that is not used */
    uint32_t truth;
};

struct regression {
    const struct model_data *data;
    const struct dataset *held_out;
    bool context;
    size_t class_count;
    struct scorer *scorers; /* by worker */
    struct sample *samples; /* by message, then by view */
    stack_row *rows;        /* by sample, then by class */
};

static stack_row *keep(struct regression *regression, size_t message, enum view view, float weight,
                       const struct scorer *scorer)
{
    const struct example *example = dataset_example(regression->held_out, message);
    size_t sample = message * VIEWS + view;
    stack_row *rows = regression->rows + sample * regression->class_count;

    regression->samples[sample] =
        (struct sample){weight * MIN(example->weight, 1), example->category};
    return memcpy(rows, scorer->features, regression->class_count * sizeof(stack_row));
}

static bool has_list(const struct scorer *scorer)
{
    for (size_t i = 0; i < scorer->recollection_count; i++) {
        if (scorer->recollections[i].clue == CLUE_LIST)
            return true;
    }
    return false;
}

static void view_message(struct regression *regression, struct scorer *scorer, size_t i)
{
    struct bag bag =
        *predict_one(scorer, regression->data, METHOD_COMBINED, regression->held_out, i);
    bool listed = has_list(scorer);

    if (!regression->context) {
        stack_row *rows = keep(regression, i, VIEW_TEXT_ALONE, 1, scorer);

        for (size_t label = 0; label < regression->class_count; label++)
            memset(&rows[label][FEATURE_TABLE], 0,
                   (STACK_FEATURES - FEATURE_TABLE) * sizeof(float));
        return;
    }
    keep(regression, i, VIEW_WHOLE, listed ? 0.5F : 1, scorer);
    if (listed) {
        stack_row *rows = keep(regression, i, VIEW_WITHOUT_LIST, 1, scorer);

        for (size_t label = 0; label < regression->class_count; label++)
            rows[label][FEATURE_CLUES + CLUE_LIST] = 0;
    }
    if (scorer->recollection_count == 0)
        return;
    for (size_t kind = TERM_SENDER; kind < TERM_KINDS; kind++)
        bag.kind_ends[kind] = bag.kind_ends[TERM_SUBJECT];
    if (!scorer_finish(scorer, regression->data, METHOD_COMBINED, &bag, (struct context_span){0}))
        g_error("out of memory");
    keep(regression, i, VIEW_TEXT_ALONE, text_alone_weight, scorer);
}

static void view_messages(void *context, size_t begin, size_t end, size_t worker)
{
    struct regression *regression = context;

    for (size_t i = begin; i < end; i++)
        view_message(regression, &regression->scorers[worker], i);
}

/* The curvature is the features' covariance under the predicted probabilities. */
static void add_sample(const struct sample *sample, const float *rows, const float *probabilities,
                       size_t class_count, double *slope, double *curvature)
{
    const float negligible = 1e-3F;
    double mean[STACK_FEATURES] = {0};

    for (size_t label = 0; label < class_count; label++) {
        for (size_t i = 0; i < STACK_FEATURES; i++)
            mean[i] += probabilities[label] * rows[label * STACK_FEATURES + i];
    }
    for (size_t i = 0; i < STACK_FEATURES; i++)
        slope[i] += sample->weight * (rows[sample->truth * STACK_FEATURES + i] - mean[i]);
    for (size_t label = 0; label < class_count; label++) {
        double deviation[STACK_FEATURES];

        if (probabilities[label] < negligible)
            continue;
        for (size_t i = 0; i < STACK_FEATURES; i++)
            deviation[i] = rows[label * STACK_FEATURES + i] - mean[i];
        for (size_t i = 0; i < STACK_FEATURES; i++) {
            for (size_t j = 0; j < STACK_FEATURES; j++)
                curvature[i * STACK_FEATURES + j] +=
                    sample->weight * probabilities[label] * deviation[i] * deviation[j];
        }
    }
}

static void add_samples(const void *context, const float *weights, double *slope, double *curvature)
{
    const struct regression *regression = context;
    size_t class_count = regression->class_count;
    float probabilities[CLASS_LIMIT];

    for (size_t i = 0; i < dataset_size(regression->held_out) * VIEWS; i++) {
        const float *rows = regression->rows[i * class_count];

        if (regression->samples[i].weight <= 0)
            continue;
        stack_probabilities(weights, rows, class_count, probabilities);
        add_sample(&regression->samples[i], rows, probabilities, class_count, slope, curvature);
    }
}

void stack_fit(struct model_data *data, const struct dataset *held_out,
               const struct hyperparams *hyperparams)
{
    bool context = hyperparams->context;
    const struct corpus *corpus = held_out->corpus;
    /* A class that is only guessed is never held out, and would seem never to be right. */
    size_t class_count = corpus->category_count + corpus->has_inbox;
    struct dataset excerpt =
        dataset_excerpt(held_out, MAX(ROW_LIMIT / class_count, LEAST_MESSAGES));
    size_t sample_count = dataset_size(&excerpt) * VIEWS;
    g_autofree struct sample *samples = g_new0(struct sample, sample_count);
    g_autofree stack_row *rows = g_new(stack_row, sample_count * class_count);
    struct regression regression = {data,          &excerpt, context, class_count,
                                    scorers_new(), samples,  rows};
    float *weights = data->manifest.stack_weights;
    float pulls[STACK_FEATURES];

    for (size_t i = 0; i < STACK_FEATURES; i++) {
        weights[i] = priors[i][corpus->dated].weight;
        pulls[i] = priors[i][corpus->dated].pull;
    }
    /* The less SR's table was balanced, the more it favours large classes already. */
    weights[FEATURE_SIZE] += 0.5F * hyperparams->table.balance;
    if (!context) {
        weights[FEATURE_SR] += weights[FEATURE_TABLE];
        memset(&weights[FEATURE_TABLE], 0, (STACK_FEATURES - FEATURE_TABLE) * sizeof(float));
    }
    parallel_for(dataset_size(&excerpt), MESSAGES_PER_JOB, view_messages, &regression);
    newton_fit(weights, pulls, STACK_FEATURES, add_samples, &regression);
    for (size_t i = 0; i < STACK_FEATURES && corpus->dated; i++)
        weights[i] *= caution;
    weights[FEATURE_NONE] += head_start;
    scorers_free(regression.scorers);
    dataset_release(&excerpt);
}
