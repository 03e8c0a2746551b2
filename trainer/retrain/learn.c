#include "trainer/retrain/learn.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "trainer/base/folder.h"
#include "trainer/retrain/gate.h"
#include "trainer/retrain/past.h"

enum {
    PROGRESS_STEP = 1000 /* messages */
};

struct learning {
    const struct config *config;
    const struct retrain_observer *observer;
    const struct store *store;
    struct training_report *report;
    struct corpus_builder *builder;
    size_t archive_count;
    size_t messages_read;
    bool too_little; /* all was read, and there is nothing to tell apart */
};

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
    learning->too_little = read ? report->notes.too_little
                                : failure->status == EX_NOINPUT && learning->messages_read == 0 &&
                                      learning->archive_count == 1;
    corpus_builder_free(&learning->builder);
    learning->observer->progress("");
    if (report->corpus != NULL)
        report->summary = summary_new(report->corpus, &report->notes);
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

static void estimate(struct training_report *report, const struct verdict_settings *verdict)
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
    report->summary->inbox_held_out = report->evaluation->inbox;
    report->summary->filed_away = report->evaluation->filed_away;
    report->summary->min_confidence = verdict->min_confidence;
    report->summary->precision = verdict->precision;
}

/* Through the working folder, since the path may be closed to this process, or open to tampering.
 */
static bool fit_in_staging(struct learning *learning, struct failure *failure)
{
    const struct config *config = learning->config;
    struct training_report *report = learning->report;
    struct fit_request request = {&config->fit, &config->verdict, ".", show_stage, learning, false};
    struct model_facts facts;
    struct failure cause;
    int origin;
    bool ok = (folder_enter(learning->store->staging, &origin) ||
               fail(&cause, EX_CANTCREAT, "%s", g_strerror(errno))) &&
              fit_model(report->corpus, &request, &report->fitted, &cause) &&
              facts_read_here(&config->verdict, &facts, &cause);

    folder_leave(origin);
    learning->observer->progress("");
    if (!ok)
        return fail(failure, cause.status, "cannot make a new model in %s: %s",
                    learning->store->path, cause.text);
    memcpy(report->summary->id, facts.id, sizeof(facts.id));
    report->at_precision = facts.coverage;
    estimate(report, &config->verdict);
    learning->observer->estimated(report);
    return true;
}

static bool write_report(const struct store *store, struct training_report *report,
                         struct failure *failure)
{
    struct stat status;

    for (enum file_kind kind = 0; kind < FILE_KINDS; kind++) {
        if (fstatat(store->staging, file_name(kind), &status, 0) == 0)
            report->file_sizes[kind] = (uint64_t)status.st_size;
    }

    json_auto_t *object = report_json(report, true);
    g_autofree char *text = json_dumps(object, JSON_INDENT(1) | JSON_REAL_PRECISION(6));
    int fd = folder_write(store->staging, VERSION_REPORT, text, strlen(text));

    return (fd >= 0 && close(fd) == 0) || store_cannot_write(store->path, failure);
}

static bool is_mailbox(const struct tally *tally)
{
    return tally->has_inbox && !tally->lacks_inbox;
}

static bool check_size(const struct learning *learning, const struct gate *gate,
                       struct failure *failure)
{
    if (!gate_check_size(gate, failure))
        return false;

    g_auto(GStrv) losses = gate_list_losses(gate->before, gate->now);

    for (char **loss = losses; *loss != NULL; loss++)
        learning->observer->warning(*loss);
    return true;
}

/* Small falls that each pass would otherwise add up, at 96 trainings a day. */
static bool check_fitted(const struct gate *gate, const struct past *past,
                         const struct model_facts *live, struct failure *failure)
{
    const struct gate daily = {past->day_old, gate->now, true, gate->mailbox};

    return gate_check_quality(gate, failure) &&
           gate_check_precision(gate, &live->coverage, failure) &&
           (daily.before == NULL ||
            (gate_check_size(&daily, failure) && gate_check_quality(&daily, failure)));
}

static enum retrain_result fit_and_judge(struct learning *learning, const struct past *past,
                                         const struct model_facts *live, bool force,
                                         struct failure *failure)
{
    struct training_report *report = learning->report;
    const struct gate gate = {past->live, report->summary, false, is_mailbox(report->tally)};
    bool gated = !force && past->live != NULL;

    if ((gated && !check_size(learning, &gate, failure)) || !fit_in_staging(learning, failure))
        return RETRAIN_FAILED;
    if (past->live != NULL && strcmp(report->summary->id, live->id) == 0) {
        report->version = past->live_number;
        report->summary->replaced = past->live->replaced;
        /* A sound report stays, since it says when that model went live. */
        return past->has_report || write_report(learning->store, report, failure)
                   ? RETRAIN_IDENTICAL
                   : RETRAIN_FAILED;
    }
    if (gated && !check_fitted(&gate, past, live, failure))
        return RETRAIN_FAILED;
    report->summary->replaced = past->live_number;
    report->summary->accepted = force ? report->version : past->accepted;
    return write_report(learning->store, report, failure) ? RETRAIN_PUBLISHED : RETRAIN_FAILED;
}

void learn(const struct retraining *retraining, const struct store *store,
           const struct model_facts *live, struct readers *readers,
           struct training_report *report_r, struct proposal *proposal_r, struct failure *failure)
{
    struct learning learning = {retraining->config, retraining->observer, store, .report = report_r,
                                .archive_count = retraining->entry->archives.count};
    struct past past;

    *report_r = (struct training_report){.version = store_next_number(store)};
    *proposal_r = (struct proposal){RETRAIN_FAILED};
    past_read(&past, store->versions, live, time(NULL));
    past_retain(&past, retraining->config->training.keep_versions, &proposal_r->retention);
    if (read_corpus(&learning, readers, failure))
        proposal_r->result = fit_and_judge(&learning, &past, live, retraining->force, failure);
    else if (learning.too_little && is_mailbox(report_r->tally) && store->versions->len > 0)
        proposal_r->result = RETRAIN_WITHDRAWN;
    past_clear(&past);
}
