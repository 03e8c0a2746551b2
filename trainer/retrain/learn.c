#include "trainer/retrain/learn.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "trainer/cli/tally_output.h"
#include "trainer/corpus/builder.h"
#include "trainer/fit/fit.h"
#include "trainer/retrain/corpus_summary.h"
#include "trainer/retrain/estimate.h"
#include "trainer/retrain/gate.h"
#include "trainer/retrain/progress.h"

enum {
    PROGRESS_STEP = 1000 /* messages */
};

struct reading {
    struct corpus_builder *builder;
    size_t count;
};

static bool take_mail(void *context, const struct mail *mail, struct failure *failure)
{
    struct reading *reading = context;

    if (reading->count++ % PROGRESS_STEP == 0)
        progress_show("Reading mail: %zu", reading->count - 1);
    return corpus_builder_add(reading->builder, mail, failure);
}

static struct corpus *read_corpus(const struct learning *learning, struct readers *readers,
                                  json_t *report, struct failure *failure)
{
    const struct config *config = learning->config;
    struct tally *tally = tally_new();
    struct reading reading = {corpus_builder_new(&config->text, &config->training, tally), 0};
    struct corpus *corpus = NULL;
    struct corpus_notes notes;
    bool read = readers_run(readers, take_mail, &reading, tally, failure);

    if (read)
        corpus = corpus_builder_finish(reading.builder, &notes, failure);
    corpus_builder_free(&reading.builder);
    progress_clear();
    if (learning->print && read)
        tally_print(tally, stdout);
    if (corpus != NULL) {
        census_take(corpus, &notes, report);
        json_object_set_new(report, "read", tally_json(tally));
        if (learning->print)
            census_print(corpus, &notes, report);
    }
    fflush(stdout);
    tally_free(&tally);
    return corpus;
}

static void show_stage(void *context, const char *stage)
{
    (void)context;
    progress_show("Learning: %s", stage);
}

/* By descriptor: the path may be closed to this process, or open to another user's tampering. */
static bool fit_in_staging(const struct learning *learning, struct corpus *corpus,
                           struct fit_report *fitted_r, struct failure *failure)
{
    struct fit_request request = {&learning->config->fit, &learning->config->verdict, ".",
                                  show_stage, NULL};
    int origin = open(".", O_PATH | O_CLOEXEC);
    struct failure cause;
    bool ok = fchdir(learning->store->staging) == 0
                  ? fit_model(corpus, &request, fitted_r, &cause)
                  : fail(&cause, EX_CANTCREAT, "%s", g_strerror(errno));

    progress_clear();
    /* A process that may not return there has no use for it either. */
    if (origin >= 0) {
        (void)!fchdir(origin);
        close(origin);
    }
    return ok || fail(failure, cause.status, "cannot make a new model in %s: %s",
                      learning->store->path, cause.text);
}

static json_t *choices_json(const struct choice *choice)
{
    json_t *object = json_object();

    for (; choice->name[0] != '\0'; choice++)
        json_object_set_new(object, choice->name,
                            choice->type == CHOICE_FLAG ? json_boolean(choice->value != 0)
                            : choice->type == CHOICE_COUNT
                                ? json_integer((json_int_t)choice->value)
                                : json_real(round(choice->value * 100) / 100));
    return object;
}

json_t *learn(const struct learning *learning, struct readers *readers, struct failure *failure)
{
    json_t *report =
        json_pack("{sI ss}", "trained", (json_int_t)time(NULL), "trainer", MAILVANE_VERSION);
    struct corpus *corpus = read_corpus(learning, readers, report, failure);
    struct fit_report fitted = {0};

    if (corpus != NULL && gate_check_size(learning->live_report, report, failure) &&
        fit_in_staging(learning, corpus, &fitted, failure)) {
        json_object_set_new(report, "id", json_string(fitted.model_id));
        estimate_take(corpus, &fitted, learning->print, report);
        json_object_set_new(report, "choices", choices_json(fitted.choices));
        g_free(fitted.held_out);
    } else {
        g_clear_pointer(&report, json_decref);
    }
    corpus_free(&corpus);
    return report;
}
