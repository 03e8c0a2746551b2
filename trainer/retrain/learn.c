#include "trainer/retrain/learn.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "trainer/base/folder.h"
#include "trainer/retrain/gate.h"

enum {
    PROGRESS_STEP = 1000 /* messages */
};

struct learning {
    const struct config *config;
    const struct retrain_observer *observer;
    const struct store *store;
    struct training_report *report;
    struct corpus_builder *builder;
    size_t messages_read;
};

/*
 * Model files are reached through the working folder, since the path to them may be closed to this
 * process, or open to another user's tampering.
 */
static bool enter(int folder, int *origin_r, struct failure *failure)
{
    *origin_r = open(".", O_PATH | O_CLOEXEC);
    return fchdir(folder) == 0 || fail(failure, EX_CANTCREAT, "%s", g_strerror(errno));
}

/* A process that may not return there has no use for it either. */
static void go_back(int origin)
{
    if (origin >= 0) {
        (void)!fchdir(origin);
        close(origin);
    }
}

bool learn_facts(int version_folder, const struct verdict_settings *verdict,
                 struct model_facts *facts_r, struct failure *failure)
{
    int origin;
    struct model *model = enter(version_folder, &origin, failure) && verify_model(".", failure)
                              ? model_open(".", verdict->method, MODEL_COPIED, failure)
                              : NULL;

    go_back(origin);
    if (model == NULL)
        return false;
    g_strlcpy(facts_r->id, model_id(model), sizeof(facts_r->id));
    facts_r->coverage = coverage_at(model, verdict->method, verdict->precision);
    model_free(&model);
    return true;
}

static bool take_mail(void *context, const struct mail *mail, struct failure *failure)
{
    struct learning *learning = context;

    if (learning->messages_read++ % PROGRESS_STEP == 0) {
        g_autofree char *stage = g_strdup_printf("Reading mail: %zu", learning->messages_read - 1);

        learning->observer->progress(stage);
    }
    return corpus_builder_add(learning->builder, mail, failure);
}

static bool read_corpus(struct learning *learning, struct readers *readers, struct failure *failure)
{
    const struct config *config = learning->config;
    struct training_report *report = learning->report;

    report->tally = tally_new();
    learning->builder = corpus_builder_new(&config->text, &config->training, report->tally);

    bool read = readers_run(readers, take_mail, learning, report->tally, failure);

    if (read)
        report->corpus = corpus_builder_finish(learning->builder, &report->notes, failure);
    corpus_builder_free(&learning->builder);
    learning->observer->progress("");
    if (report->corpus != NULL)
        report->summary = summary_new(report->corpus);
    if (read)
        learning->observer->read(report);
    return report->corpus != NULL;
}

static void show_stage(void *context, const char *stage)
{
    const struct learning *learning = context;
    g_autofree char *line = g_strconcat("Learning: ", stage, NULL);

    learning->observer->progress(line);
}

static void estimate(struct training_report *report)
{
    const struct corpus *corpus = report->corpus;

    report->evaluation =
        evaluation_new((const char *const *)corpus->categories, corpus->category_count);
    for (size_t i = 0; i < report->fitted.held_out_count; i++)
        evaluation_add(report->evaluation, report->fitted.held_out[i]);
    evaluation_finish(report->evaluation);
    report->summary->held_out = report->evaluation->messages;
    report->summary->accuracy = report->evaluation->accuracy;
    report->summary->coverage = report->evaluation->coverage;
}

static bool fit_in_staging(struct learning *learning, struct failure *failure)
{
    const struct config *config = learning->config;
    struct training_report *report = learning->report;
    struct fit_request request = {&config->fit, &config->verdict, ".", show_stage, learning, false};
    struct model_facts facts;
    struct failure cause;
    int origin;
    bool ok = enter(learning->store->staging, &origin, &cause) &&
              fit_model(report->corpus, &request, &report->fitted, &cause) &&
              learn_facts(learning->store->staging, &config->verdict, &facts, &cause);

    go_back(origin);
    learning->observer->progress("");
    if (!ok)
        return fail(failure, cause.status, "cannot make a new model in %s: %s",
                    learning->store->path, cause.text);
    memcpy(report->summary->id, facts.id, sizeof(facts.id));
    report->at_precision = facts.coverage;
    estimate(report);
    learning->observer->estimated(report);
    return true;
}

static bool write_report(const struct store *store, struct training_report *report,
                         struct failure *failure)
{
    const struct version *live = versions_live(store->versions);
    struct stat status;

    report->summary->replaced = live != NULL ? live->number : 0;
    for (enum file_kind kind = 0; kind < FILE_KINDS; kind++) {
        if (fstatat(store->staging, file_name(kind), &status, 0) == 0)
            report->file_sizes[kind] = (uint64_t)status.st_size;
    }

    json_auto_t *object = report_json(report, true);
    g_autofree char *text = json_dumps(object, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    int fd = folder_write(store->staging, VERSION_REPORT, text);

    return (fd >= 0 && close(fd) == 0) || store_cannot_write(store->path, failure);
}

static bool check_size(const struct learning *learning, const struct summary *before,
                       struct failure *failure)
{
    if (!gate_check_size(before, learning->report->summary, failure))
        return false;

    g_auto(GStrv) losses = gate_list_losses(before, learning->report->summary);

    for (char **loss = losses; *loss != NULL; loss++)
        learning->observer->warning(*loss);
    return true;
}

bool learn(const struct retraining *retraining, const struct store *store,
           const struct model_facts *live, struct readers *readers,
           struct training_report *report_r, struct failure *failure)
{
    const struct version *version = retraining->force ? NULL : versions_live(store->versions);
    g_autoptr(summary_t) before = version != NULL ? summary_parse(version->report) : NULL;
    struct learning learning = {retraining->config, retraining->observer, store,
                                .report = report_r};

    *report_r = (struct training_report){.version = store_next_number(store)};
    return read_corpus(&learning, readers, failure) &&
           (before == NULL || check_size(&learning, before, failure)) &&
           fit_in_staging(&learning, failure) &&
           (before == NULL ||
            (gate_check_quality(before, report_r->summary, failure) &&
             gate_check_precision(&live->coverage, report_r->summary, failure))) &&
           write_report(store, report_r, failure);
}
