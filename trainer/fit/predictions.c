#include "trainer/fit/predictions.h"

#include <math.h>

#include "model/score/scorer.h"
#include "trainer/base/parallel.h"

enum {
    TRIALS_PER_JOB = 16
};

struct run {
    const struct parts *parts;
    enum method method;
    const struct lesson *lesson;
    struct scorer *scorers; /* by worker */
    struct attempt *attempts;
};

static void try_messages(void *context, size_t begin, size_t end, size_t worker)
{
    struct run *run = context;
    struct scorer *scorer = &run->scorers[worker];

    for (size_t i = begin; i < end; i++) {
        const struct bag *bag = lesson_bag(run->lesson, i);
        int truth = (int)lesson_example(run->lesson, i)->category;

        if (!scorer_begin(scorer, run->parts, run->method, bag) ||
            !scorer_finish(scorer, run->parts, run->method, bag))
            g_error("out of memory");
        int rival = scores_winner(scorer->scores, run->parts->manifest.category_count, truth);
        run->attempts[i] = (struct attempt){scorer->evidence, scorer->best, scorer->best == truth,
                                            scorer->scores[truth] - scorer->scores[rival]};
    }
}

struct attempt *trials_run(const struct parts *parts, enum method method,
                           const struct lesson *lesson)
{
    size_t workers = parallel_workers();
    g_autofree struct scorer *scorers = g_new0(struct scorer, workers);
    struct run run = {parts, method, lesson, scorers, g_new(struct attempt, lesson_size(lesson))};

    parallel_for(lesson_size(lesson), TRIALS_PER_JOB, try_messages, &run);
    for (size_t i = 0; i < workers; i++)
        scorer_release(&scorers[i]);
    return run.attempts;
}

/* From a pointer to a thread, to how many of the lesson's messages it has. */
static GHashTable *thread_sizes(const struct lesson *lesson)
{
    GHashTable *sizes = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (size_t i = 0; i < lesson_size(lesson); i++) {
        gpointer thread = (gpointer)&lesson_example(lesson, i)->thread;
        size_t size = GPOINTER_TO_SIZE(g_hash_table_lookup(sizes, thread));

        g_hash_table_insert(sizes, thread, GSIZE_TO_POINTER(size + 1));
    }
    return sizes;
}

double trials_merit(const struct parts *parts, enum method method, const struct lesson *lesson)
{
    const double close_call = 0.05; /* of the mean margin */
    g_autofree struct attempt *attempts = trials_run(parts, method, lesson);
    size_t count = lesson_size(lesson);
    g_autoptr(GHashTable) threads = thread_sizes(lesson);
    struct group_sizes sizes;
    double unit = 0;
    double merit = 0;
    double total = 0;

    lesson_group_sizes(lesson, &sizes);
    for (size_t i = 0; i < count; i++)
        unit += close_call * fabsf(attempts[i].margin) / (double)count;
    for (size_t i = 0; i < count && unit > 0; i++) {
        gpointer thread = (gpointer)&lesson_example(lesson, i)->thread;
        double weight = 1 / sqrtf(lesson_group_size(lesson, &sizes, i)) /
                        (double)GPOINTER_TO_SIZE(g_hash_table_lookup(threads, thread));

        merit += weight / (1 + exp(-attempts[i].margin / unit));
        total += weight;
    }
    return total > 0 ? merit / total : 0;
}
