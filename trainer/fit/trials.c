#include "trainer/fit/trials.h"

#include <math.h>

#include "model/scorer.h"
#include "trainer/parallel.h"

enum {
    TRIALS_PER_JOB = 16
};

struct run {
    const struct parts *parts;
    enum method method;
    const struct lesson *lesson;
    struct scorer *scorers; /* by worker */
    struct outcome *outcomes;
};

static void try_messages(void *context, size_t begin, size_t end, size_t worker)
{
    struct run *run = context;
    struct scorer *scorer = &run->scorers[worker];

    for (size_t i = begin; i < end; i++) {
        int truth = (int)lesson_example(run->lesson, i)->category;

        if (!scorer_run(scorer, run->parts, run->method, lesson_bag(run->lesson, i)))
            g_error("out of memory");
        int rival = scores_winner(scorer->scores, run->parts->manifest.category_count, truth);
        run->outcomes[i] = (struct outcome){scorer->evidence, scorer->best, scorer->best == truth,
                                            scorer->scores[truth] - scorer->scores[rival]};
    }
}

struct outcome *trials_run(const struct parts *parts, enum method method,
                           const struct lesson *lesson)
{
    size_t workers = parallel_workers();
    g_autofree struct scorer *scorers = g_new0(struct scorer, workers);
    struct run run = {parts, method, lesson, scorers, g_new(struct outcome, lesson_size(lesson))};

    parallel_for(lesson_size(lesson), TRIALS_PER_JOB, try_messages, &run);
    for (size_t i = 0; i < workers; i++)
        scorer_release(&scorers[i]);
    return run.outcomes;
}

double trials_merit(const struct parts *parts, enum method method, const struct lesson *lesson)
{
    const double close_call = 0.05; /* of the mean margin */
    g_autofree struct outcome *outcomes = trials_run(parts, method, lesson);
    size_t count = lesson_size(lesson);
    double unit = 0;
    double merit = 0;

    for (size_t i = 0; i < count; i++)
        unit += close_call * fabsf(outcomes[i].margin) / (double)count;
    for (size_t i = 0; i < count && unit > 0; i++)
        merit += 1 / (1 + exp(-outcomes[i].margin / unit)) / (double)count;
    return merit;
}
