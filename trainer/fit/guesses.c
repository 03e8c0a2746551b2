/*
 * Two opinions are added: that of SR's table, and that of a ridge regression in the semantic space,
 * where a word that no labelled message holds still counts as its neighbours do.
 */
#include "trainer/fit/guesses.h"

#include <math.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/predictions.h"
#include "trainer/fit/reach.h"

enum {
    MESSAGES_PER_JOB = 64,
};

struct model_data table_model_learn(const struct guesser *guesser, const struct dataset *dataset)
{
    struct vocabulary_builder terms = *guesser->terms;
    struct hyperparams hyperparams = *guesser->hyperparams;
    struct model_builder builder;

    /* The pile chose the terms, and a few labelled messages need every one that they hold. */
    for (size_t kind = 0; kind < TERM_KINDS; kind++)
        terms.least_messages[kind] = 1;
    hyperparams.table.passes--;
    model_builder_begin(&builder, dataset, &terms);
    model_builder_learn_table(&builder.data, dataset, &builder.statistics, &hyperparams);
    builder.data.manifest.blend = (struct blend){.clear_lead = INFINITY};
    term_statistics_release(&builder.statistics);
    return builder.data;
}

void table_model_release(struct model_data *model)
{
    model_builder_release_table(model);
    g_free((void *)model->vocabulary.profiles);
}

struct scoring {
    const struct model_data *model;
    const struct dataset *pile;
    struct scorer *scorers; /* by worker */
    struct dense scores;    /* by message of the pile, then by label */
};

static void score_by_table(void *context, size_t begin, size_t end, size_t worker)
{
    struct scoring *scoring = context;
    struct scorer *scorer = &scoring->scorers[worker];

    for (size_t i = begin; i < end; i++) {
        predict_one(scorer, scoring->model, METHOD_SR, scoring->pile, i);
        memcpy(dense_row(&scoring->scores, i), scorer->scores,
               scoring->scores.columns * sizeof(float));
    }
}

/* By message of the pile, then by label. Every class weighs the same in the regression. */
static struct dense score_by_space(const struct guesser *guesser, const struct dataset *labelled,
                                   const struct dataset *pile)
{
    const float lambda = 0.4F;
    const struct semantic_space *space = &guesser->space;
    struct dense targets = dense_new(space->points.rows, guesser->label_count);
    struct dense scores = dense_new(dataset_size(pile), guesser->label_count);
    g_autofree float *weights = g_new0(float, targets.rows);
    float sizes[CLASS_LIMIT] = {0};
    float mean_size = (float)dataset_size(labelled) / (float)guesser->label_count;

    for (size_t i = 0; i < dataset_size(labelled); i++)
        sizes[dataset_example(labelled, i)->category] += dataset_example(labelled, i)->weight;
    for (size_t i = 0; i < dataset_size(labelled); i++) {
        const struct example *example = dataset_example(labelled, i);
        uint32_t row = semantic_space_row(space, labelled, i);
        float weight = example->weight * mean_size / sizes[example->category];

        dense_row(&targets, row)[example->category] += weight;
        weights[row] += weight;
    }
    dense_ridge(&space->points, weights, lambda, &targets);
    for (size_t i = 0; i < scores.rows; i++)
        memcpy(dense_row(&scores, i), dense_row(&targets, semantic_space_row(space, pile, i)),
               scores.columns * sizeof(float));
    dense_release(&targets);
    return scores;
}

/* Gives each row a mean of 0, and then all the scores a deviation of `spread`. */
static void standardise(struct dense *scores, float spread)
{
    size_t count = scores->rows * scores->columns;
    double square = 0;

    for (size_t i = 0; i < scores->rows; i++) {
        float *row = dense_row(scores, i);
        float sum = 0;

        for (size_t label = 0; label < scores->columns; label++)
            sum += row[label];
        for (size_t label = 0; label < scores->columns; label++) {
            row[label] -= sum / (float)scores->columns;
            square += row[label] * row[label];
        }
    }
    for (size_t i = 0; i < count && square > 0; i++)
        scores->cells[i] *= spread * (float)sqrt((double)count / square);
}

/* The softmax probability of the winner. */
static float chance_of(const float *scores, size_t count, int winner)
{
    float total = 0;

    for (size_t label = 0; label < count; label++)
        total += expf(scores[label] - scores[winner]);
    return 1 / total;
}

void guesses_make(const struct guesser *guesser, const struct model_data *model,
                  const struct dataset *labelled, const struct dataset *pile, float weight)
{
    const struct thread_words *threads = &guesser->space.threads;
    size_t count = dataset_size(pile);
    size_t labels = guesser->label_count;
    g_autofree bool *foreign = reach_find_foreign(&guesser->space, labelled, pile);
    struct scoring table = {model, pile, scorers_new(), dense_new(count, labels)};
    struct dense scores = score_by_space(guesser, labelled, pile);

    parallel_for(count, MESSAGES_PER_JOB, score_by_table, &table);
    standardise(&table.scores, 1.3F);
    standardise(&scores, 1);
    for (size_t i = 0; i < count * labels; i++)
        scores.cells[i] += table.scores.cells[i];
    for (size_t i = 0; i < count; i++) {
        struct example *example = &guesser->corpus->examples[dataset_index(pile, i)];
        uint32_t row = semantic_space_row(&guesser->space, pile, i);
        int winner = scores_winner(dense_row(&scores, i), labels, NO_CATEGORY);
        float chance = foreign[i] ? 1 : chance_of(dense_row(&scores, i), labels, winner);

        example->category =
            foreign[i] ? (uint32_t)guesser->corpus->category_count : (uint32_t)winner;
        /* A thread's messages repeat each other. */
        example->weight = sparse_row_size(&threads->values, row) > 0
                              ? weight * chance * chance / sqrtf((float)thread_size(threads, row))
                              : 0;
    }
    scorers_free(table.scorers);
    dense_release(&table.scores);
    dense_release(&scores);
}
