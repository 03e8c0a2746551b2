/*
 * Root keeps to the model folder where it can. Each archive is then read by its owner, who sends
 * the text to a process of nobody's, which learns from it and writes in the staging folder.
 */
#include "trainer/retrain/retrain.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trainer/base/folder.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/command.h"
#include "trainer/retrain/account.h"
#include "trainer/retrain/child.h"
#include "trainer/retrain/coverage.h"
#include "trainer/retrain/gate.h"
#include "trainer/retrain/learn.h"

struct run {
    const struct retraining *retraining;
    struct learning learning;
    bool as_owners;
    struct account learner; /* if as_owners */
};

/* Root reads for itself what it names by hand, and a single model's archives that are all its. */
static bool choose_users(struct run *run, struct failure *failure)
{
    const struct model_entry *entry = run->retraining->entry;
    struct account owner;

    if (geteuid() != 0 || run->retraining->occasion == OCCASION_BY_HAND)
        return true;
    run->as_owners = run->retraining->occasion == OCCASION_ALL;
    for (size_t i = 0; !run->as_owners && i < entry->archives.count; i++) {
        if (!account_of_archive(entry->archives.items[i], entry->user, &owner, failure))
            return false;
        run->as_owners = owner.uid != 0;
    }
    run->learner = account_nobody();
    return true;
}

static json_t *read_and_learn(void *context, FILE *parent, struct failure *failure)
{
    const struct run *run = context;
    struct readers *readers =
        readers_new(run->learning.config, run->retraining->entry, run->as_owners, failure);
    json_t *report = NULL;

    if (readers != NULL && (!run->as_owners || account_become(&run->learner, failure))) {
        /* An orphan would keep the folder locked. A change of user clears this, so it is last. */
        if (parent != NULL)
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        report = learn(&run->learning, readers, failure);
    }
    readers_free(&readers);
    return report;
}

static json_t *make_version(struct run *run, struct store *store, struct failure *failure)
{
    if (!choose_users(run, failure) ||
        !store_stage(store, run->as_owners ? run->learner.uid : geteuid(), failure))
        return NULL;
    if (!run->as_owners && run->retraining->occasion != OCCASION_ALL)
        return read_and_learn(run, NULL, failure);
    return child_run(read_and_learn, run, failure);
}

/* The tally names files, which are not for the eyes of all who may read the model. */
static bool publish(const struct config *config, struct store *store, json_t *report,
                    struct failure *failure)
{
    json_auto_t *stored = json_copy(report);

    json_object_del(stored, "read");
    return store_publish(store, stored, config->training.keep_versions, failure) &&
           json_object_update(report, stored) == 0;
}

/* What the live version tags at the configured precision; NULL if there is none of either. */
static json_t *live_coverage(const struct retraining *retraining)
{
    const struct verdict_settings *verdict = &retraining->config->verdict;
    struct failure unused;

    if (verdict->precision == 0)
        return NULL;

    struct model *model =
        model_open(retraining->entry->model, verdict->method, MODEL_COPIED, &unused);
    json_t *coverage =
        model != NULL ? coverage_at(model, verdict->method, verdict->precision) : NULL;

    model_free(&model);
    return coverage;
}

static bool passes_gate(const struct run *run, const json_t *report, struct failure *failure)
{
    if (run->learning.live_report == NULL)
        return true;

    json_auto_t *coverage = live_coverage(run->retraining);

    return gate_check_quality(run->learning.live_report, report, failure) &&
           gate_check_precision(coverage, report, failure);
}

static void announce(const struct retraining *retraining, json_t *report)
{
    json_t *coverage = live_coverage(retraining);

    if (coverage != NULL)
        json_object_set_new(report, "at_precision", coverage);
    if (retraining->json)
        return;
    if (coverage != NULL)
        coverage_print(coverage);
    printf("\nPublished version %" JSON_INTEGER_FORMAT " (model %s) in ",
           json_integer_value(json_object_get(report, "version")),
           json_string_value(json_object_get(report, "id")));
    command_print_text(retraining->entry->model);
    putchar('\n');
}

/* Adds what it learns to `outcome`. */
static bool train_and_publish(const struct retraining *retraining, struct store *store,
                              json_t *outcome, struct failure *failure)
{
    const struct version *live = versions_live(store->versions);
    const json_t *live_report = live != NULL && !retraining->force ? live->report : NULL;
    struct run run = {
        .retraining = retraining,
        .learning = {retraining->config, store, live_report, !retraining->json},
    };
    json_auto_t *report = make_version(&run, store, failure);
    bool published = report != NULL && passes_gate(&run, report, failure) &&
                     publish(retraining->config, store, report, failure);

    if (published) {
        announce(retraining, report);
    } else if (live != NULL &&
               (failure->status == GATE_REFUSED || retraining->occasion != OCCASION_BY_HAND)) {
        struct failure lesser;

        /* Nobody watches a timer, so any failure of its run should show in the metrics. */
        store_mark(store, MARK_REFUSED, failure->text, &lesser);
    }
    json_object_update(outcome, report);
    return published;
}

static json_t *valid_string(const char *text)
{
    g_autofree char *valid = safe_text(text);

    return json_string(valid);
}

bool retrain(const struct retraining *retraining, struct failure *failure)
{
    const char *path = retraining->entry->model;
    struct store_options options = {.create = true, .wait = retraining->occasion != OCCASION_ALL};
    struct store *store = account_model_group(retraining->config, &options.group, failure)
                              ? store_open(path, &options, failure)
                              : NULL;
    bool pinned = store != NULL && !retraining->force && folder_has(store->fd, MARK_PINNED);
    json_auto_t *outcome = json_pack("{so}", "model", valid_string(path));
    bool published =
        store != NULL && !pinned && train_and_publish(retraining, store, outcome, failure);

    store_close(&store);
    if (pinned)
        command_warn("%s is pinned by a rollback, so nothing was trained; "
                     "`mailvane rollback --unpin` ends that",
                     path);
    json_object_set_new(outcome, "published", json_boolean(published));
    if (!published)
        json_object_set_new(outcome, "reason", valid_string(pinned ? "pinned" : failure->text));
    if (retraining->json)
        command_print_json(json_incref(outcome));
    return published || pinned;
}

bool retrain_has_yet_to_start(const struct config *config, const struct model_entry *entry)
{
    g_autofree char *link = g_build_filename(entry->model, MODEL_CURRENT, NULL);
    bool from_template =
        entry->recipients.count == 0 && g_strcmp0(entry->model, config->model) != 0;
    struct stat status;

    return from_template && lstat(link, &status) != 0 && errno == ENOENT;
}
