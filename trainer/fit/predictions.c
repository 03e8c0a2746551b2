#include "trainer/fit/predictions.h"

#include <math.h>

#include "trainer/base/parallel.h"

enum {
    PREDICTIONS_PER_JOB = 16
};

struct run {
    const struct model_data *data;
    enum method method;
    const struct dataset *dataset;
    struct scorer *scorers; /* by worker */
    struct prediction *predictions;
};

struct scorer *scorers_new(void)
{
    return g_new0(struct scorer, parallel_workers());
}

void scorers_free(struct scorer *scorers)
{
    for (size_t i = 0; i < parallel_workers(); i++)
        scorer_release(&scorers[i]);
    g_free(scorers);
}

static void score_text(struct scorer *scorer, const struct model_data *data, enum method method,
                       const struct bag *bag)
{
    if (!scorer_add_words(scorer, data, method, bag) || !scorer_add_rest(scorer, data, method, bag))
        g_error("out of memory");
}

const struct bag *predict_one(struct scorer *scorer, const struct model_data *data,
                              enum method method, const struct dataset *dataset, size_t i)
{
    const struct bag *bag = &dataset->bags->openings[dataset_index(dataset, i)];
    bool opening_first = bag->entries != NULL && scorer_tries_opening(data, method);

    if (opening_first)
        score_text(scorer, data, method, bag);
    if (!opening_first || !scorer_opening_is_clear(scorer, data))
        score_text(scorer, data, method, bag = dataset_bag(dataset, i));
    if (!scorer_finish(scorer, data, method, bag, dataset_example(dataset, i)->context))
        g_error("out of memory");
    return bag;
}

static void try_messages(void *context, size_t begin, size_t end, size_t worker)
{
    struct run *run = context;
    struct scorer *scorer = &run->scorers[worker];

    for (size_t i = begin; i < end; i++) {
        int truth = (int)dataset_example(run->dataset, i)->category;

        scorer->ignores_lists = true;
        predict_one(scorer, run->data, run->method, run->dataset, i);
        int rival = scores_winner(scorer->scores, run->dataset->corpus->class_count, truth);
        run->predictions[i] = (struct prediction){
            truth, scorer->best, .margin = scorer->scores[truth] - scorer->scores[rival],
            .evidence = scorer->evidence};
    }
}

struct prediction *predict(const struct model_data *data, enum method method,
                           const struct dataset *dataset)
{
    struct run run = {data, method, dataset, scorers_new(),
                      g_new(struct prediction, dataset_size(dataset))};

    parallel_for(dataset_size(dataset), PREDICTIONS_PER_JOB, try_messages, &run);
    scorers_free(run.scorers);
    return run.predictions;
}

/* From a pointer to a thread, to how many of the dataset's messages it has. */
static GHashTable *thread_sizes(const struct dataset *dataset)
{
    GHashTable *sizes = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (size_t i = 0; i < dataset_size(dataset); i++) {
        gpointer thread = (gpointer)&dataset_example(dataset, i)->thread;
        size_t size = GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, thread));

        g_hash_table_insert(sizes, thread, GSIZE_TO_POINTER(size + 1));
    }
    return sizes;
}

double *predictions_merits(const struct model_data *data, enum method method,
                           const struct dataset *dataset)
{
    const double close_call = 0.05; /* of the mean margin */
    g_autofree struct prediction *predictions = predict(data, method, dataset);
    size_t count = dataset_size(dataset);
    g_autoptr(GHashTable) threads = thread_sizes(dataset);
    struct group_sizes sizes;
    double unit = 0;
    double *merits = g_new0(double, count + 1);
    double total = 0;

    dataset_group_sizes(dataset, &sizes);
    for (size_t i = 0; i < count; i++)
        unit += close_call * fabsf(predictions[i].margin) / (double)count;
    for (size_t i = 0; i < count && unit > 0; i++) {
        gpointer thread = (gpointer)&dataset_example(dataset, i)->thread;
        double weight = powf(dataset_group_size(dataset, &sizes, i), -0.25F) /
                        (double)GPOINTER_TO_SIZE(g_hash_table_lookup(threads, thread));

        merits[i] = weight / (1 + exp(-predictions[i].margin / unit));
        total += weight;
    }
    for (size_t i = 0; i < count && total > 0; i++)
        merits[i] /= total;
    return merits;
}
