/*
 * Root keeps to the model folder where it can. Each archive is then read by its owner, who sends
 * the text to a process of nobody's. That one learns from it, writes in the staging folder, and
 * asks root to publish. All of them are root's own children, so that it can end them.
 */
#include "trainer/retrain/retrain.h"

#include <errno.h>
#include <unistd.h>

#include "trainer/base/folder.h"
#include "trainer/retrain/child.h"
#include "trainer/retrain/gate.h"
#include "trainer/retrain/learn.h"
#include "trainer/retrain/stamp.h"

struct run {
    const struct retraining *retraining;
    struct readers *readers;
    struct store *store;
    struct stamp stamp; /* all zero but for OCCASION_ALL */
    struct model_facts live;
    bool told; /* the observer knows how it ended */
};

/* Before a staged version goes live, so that no delivery finds it closed. */
static void admit_owner(const struct run *run, enum retrain_result result)
{
    const struct version *live = versions_live(run->store->versions);
    uid_t owner = readers_sole_owner(run->readers);
    struct failure failure;

    if (owner == 0)
        return;

    int version = result == RETRAIN_PUBLISHED ? folder_open(run->store->staging, ".")
                                              : folder_open(run->store->fd, live->name);

    if (!store_admit_user(run->store, version, owner, &failure))
        run->retraining->observer->warning(failure.text);
    if (version >= 0)
        close(version);
}

/* The privileged end of a training. */
static void settle(struct run *run, struct proposal *proposal, struct failure *failure)
{
    run->told = true;
    proposal->retention.count = run->retraining->config->training.keep_versions;
    if (proposal->result == RETRAIN_PUBLISHED && store_adopt(run->store, failure)) {
        admit_owner(run, proposal->result);
        store_publish(run->store, &proposal->retention, failure);
    } else if (proposal->result == RETRAIN_IDENTICAL && store_adopt(run->store, failure) &&
               store_renew(run->store, failure)) {
        admit_owner(run, proposal->result);
    } else if (proposal->result == RETRAIN_WITHDRAWN) {
        store_withdraw(run->store, failure);
    }
}

static struct account learner(const struct run *run)
{
    return readers_are_owners(run->readers) ? account_nobody() : (struct account){.uid = geteuid()};
}

/* `parent` is NULL where there is no child process. */
static bool read_and_learn(void *context, FILE *parent, struct failure *failure)
{
    struct run *run = context;
    const struct retraining *retraining = run->retraining;
    const struct account account = learner(run);
    struct proposal proposal = {RETRAIN_FAILED};
    struct training_report report = {0};
    struct failure answer = {0};

    if (!readers_are_owners(run->readers) || child_become(&account, failure))
        learn(retraining, run->store, &run->live, run->readers, &report, &proposal, failure);
    if (parent != NULL)
        child_ask(parent, &proposal, sizeof(proposal), &answer, sizeof(answer));
    else
        settle(run, &proposal, &answer);
    if (answer.status != EX_OK) {
        *failure = answer;
        proposal.result = RETRAIN_FAILED;
    }
    retraining->observer->finished(retraining->entry->model, proposal.result,
                                   report.evaluation != NULL ? &report : NULL, failure);
    report_clear(&report);
    return proposal.result != RETRAIN_FAILED;
}

static bool supervise_learner(struct run *run, struct failure *failure)
{
    unsigned time_limit = run->retraining->config->training.time_limit;
    struct failure answer = {0};
    struct proposal proposal;
    struct child child;

    if (!child_start(&child, read_and_learn, run, time_limit, failure))
        return false;
    if (child_receive_struct(&child, &proposal, sizeof(proposal))) {
        settle(run, &proposal, &answer);
        child_answer(&child, &answer, sizeof(answer));
    }
    return child_finish(&child, failure);
}

static bool make_version(struct run *run, struct failure *failure)
{
    if (!store_stage(run->store, learner(run).uid, failure))
        return false;
    run->live = facts_of_live(run->store, run->retraining->config);
    if (!readers_start(run->readers, failure))
        return false;
    if (!readers_are_owners(run->readers) && run->retraining->occasion != OCCASION_ALL)
        return read_and_learn(run, NULL, failure);
    return supervise_learner(run, failure);
}

static bool open_store(struct run *run, struct failure *failure)
{
    const struct retraining *retraining = run->retraining;
    struct store_options options = {.create = true};

    if (retraining->occasion != OCCASION_ALL)
        options.waiting = retraining->observer->waiting;
    if (account_model_group(retraining->config, &options.group, failure))
        run->store = store_open(retraining->entry->model, &options, failure);
    return run->store != NULL;
}

/* Nobody watches a timer, so any failure of its run should show in the metrics. */
static void mark_refusal(const struct run *run, const struct failure *failure)
{
    struct failure lesser;

    if (run->store->versions->len > 0 &&
        (failure->status == GATE_REFUSED || run->retraining->occasion != OCCASION_BY_HAND))
        store_mark(run->store, MARK_REFUSED, failure->text, &lesser);
}

/* Other failures are quick, and an operator may mend their cause without touching the mail. */
static bool would_fail_again(const struct failure *failure)
{
    return failure->status == GATE_REFUSED || failure->status == EX_TEMPFAIL ||
           failure->status == EX_SOFTWARE;
}

/* Without readers, `failure` says why. Success is RETRAIN_PUBLISHED, if the observer was told. */
static enum retrain_result train(struct run *run, struct failure *failure)
{
    if (!open_store(run, failure))
        return RETRAIN_FAILED;
    if (!run->retraining->force && folder_has(run->store->fd, MARK_PINNED))
        return RETRAIN_PINNED;

    bool ok = run->readers != NULL && make_version(run, failure);

    if (!ok)
        mark_refusal(run, failure);
    if (run->stamp.bytes != NULL &&
        (ok || (run->store->versions->len > 0 && would_fail_again(failure))))
        stamp_save(&run->stamp, run->retraining, run->store);
    return ok ? RETRAIN_PUBLISHED : RETRAIN_FAILED;
}

/* A refusal stands until something changes. */
static enum retrain_result pass_over(struct run *run, struct failure *failure)
{
    if (run->stamp.finding == STAMP_ARRIVALS && open_store(run, failure))
        stamp_save(&run->stamp, run->retraining, run->store);

    g_autofree char *refused = marks_read(run->retraining->entry->model).refused;

    if (refused == NULL)
        return RETRAIN_UNCHANGED;
    fail(failure, GATE_REFUSED, "%s", refused);
    return RETRAIN_FAILED;
}

static enum retrain_result train_if_needed(struct run *run, struct failure *failure)
{
    const struct retraining *retraining = run->retraining;

    if (run->readers == NULL || retraining->occasion != OCCASION_ALL)
        return train(run, failure);
    stamp_take(&run->stamp, retraining, run->readers);
    if (run->stamp.finding == STAMP_SAME || run->stamp.finding == STAMP_ARRIVALS)
        return pass_over(run, failure);
    if (run->stamp.finding == STAMP_NO_TOPICS && access(retraining->entry->model, F_OK) != 0 &&
        retrain_has_yet_to_start(retraining->config, retraining->entry)) {
        fail(failure, EX_DATAERR, "no mail has been filed in a topic folder");
        return RETRAIN_FAILED;
    }
    return train(run, failure);
}

bool retrain(const struct retraining *retraining, struct failure *failure)
{
    const struct model_entry *entry = retraining->entry;
    g_autofree char *folder = g_canonicalize_filename(entry->model, NULL);
    const struct config config = config_for_model(retraining->config, folder);
    struct retraining own = *retraining;
    struct run run = {.retraining = &own};

    own.config = &config;
    run.readers = readers_new(&config, entry, own.occasion, failure);

    enum retrain_result result = train_if_needed(&run, failure);

    readers_free(&run.readers);
    store_close(&run.store);
    stamp_clear(&run.stamp);
    if (!run.told)
        own.observer->finished(entry->model, result, NULL, failure);
    return result != RETRAIN_FAILED;
}

bool retrain_has_yet_to_start(const struct config *config, const struct model_entry *entry)
{
    g_autofree char *link = g_build_filename(entry->model, MODEL_CURRENT, NULL);
    bool from_template =
        entry->recipients.count == 0 && g_strcmp0(entry->model, config->model) != 0;
    struct stat status;

    return from_template && lstat(link, &status) != 0 && errno == ENOENT;
}
