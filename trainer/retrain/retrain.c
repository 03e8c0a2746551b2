/*
 * Root keeps to the model folder where it can. Each archive is then read by its owner, who sends
 * the text to a process of nobody's. That one learns from it, writes in the staging folder, and
 * asks root to publish.
 */
#include "trainer/retrain/retrain.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "trainer/base/folder.h"
#include "trainer/retrain/child.h"
#include "trainer/retrain/gate.h"
#include "trainer/retrain/learn.h"

struct run {
    const struct retraining *retraining;
    struct store *store;
    bool as_owners;
    struct account learner; /* if as_owners */
    struct model_facts live;
    bool told; /* the observer knows how it ended */
};

/* Root reads for itself what it names by hand, and a single model's archives that are all its. */
static bool choose_users(struct run *run, struct failure *failure)
{
    const struct model_entry *entry = run->retraining->entry;
    struct account owner;

    if (geteuid() != 0 || run->retraining->occasion == OCCASION_BY_HAND)
        return true;
    run->as_owners = run->retraining->occasion == OCCASION_ALL;
    for (size_t i = 0; !run->as_owners && i < model_entry_source_count(entry); i++) {
        if (!account_of_archive(model_entry_source(entry, i), entry->user, &owner, failure))
            return false;
        run->as_owners = owner.uid != 0;
    }
    run->learner = account_nobody();
    return true;
}

static void inspect_live(struct run *run)
{
    const struct version *live = versions_live(run->store->versions);
    int folder = live != NULL ? folder_open(run->store->fd, live->name) : -1;
    struct failure unused;

    if (folder < 0)
        return;
    learn_facts(folder, &run->retraining->config->verdict, &run->live, &unused);
    close(folder);
}

/* The privileged end of a training. */
static void settle(struct run *run, enum retrain_result wanted, struct failure *failure)
{
    run->told = true;
    if (wanted == RETRAIN_PUBLISHED)
        store_publish(run->store, run->retraining->config->training.keep_versions, failure);
}

/* `parent` is NULL where there is no child process. */
static bool read_and_learn(void *context, FILE *parent, struct failure *failure)
{
    struct run *run = context;
    const struct retraining *retraining = run->retraining;
    struct readers *readers =
        readers_new(retraining->config, retraining->entry, run->as_owners, failure);
    enum retrain_result result = RETRAIN_FAILED;
    struct training_report report = {0};
    struct failure answer = {0};

    if (readers != NULL && (!run->as_owners || account_become(&run->learner, failure))) {
        /* An orphan would keep the folder locked. A change of user clears this, so it is last. */
        if (parent != NULL)
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (learn(retraining, run->store, &run->live, readers, &report, failure))
            result = RETRAIN_PUBLISHED;
    }
    readers_free(&readers);
    if (parent != NULL)
        child_ask(parent, &result, sizeof(result), &answer);
    else
        settle(run, result, &answer);
    if (answer.status != EX_OK) {
        *failure = answer;
        result = RETRAIN_FAILED;
    }
    retraining->observer->finished(retraining->entry->model, result,
                                   report.evaluation != NULL ? &report : NULL, failure);
    report_clear(&report);
    return result != RETRAIN_FAILED;
}

static bool supervise_learner(struct run *run, struct failure *failure)
{
    struct failure answer = {0};
    enum retrain_result wanted;
    struct child child;

    if (!child_start(&child, read_and_learn, run, ENDLESS_PATIENCE, failure))
        return false;
    if (child_receive_struct(&child, &wanted, sizeof(wanted))) {
        settle(run, wanted, &answer);
        child_answer(&child, &answer);
    }
    return child_finish(&child, failure);
}

static bool make_version(struct run *run, struct failure *failure)
{
    if (!choose_users(run, failure) ||
        !store_stage(run->store, run->as_owners ? run->learner.uid : geteuid(), failure))
        return false;
    inspect_live(run);
    if (!run->as_owners && run->retraining->occasion != OCCASION_ALL)
        return read_and_learn(run, NULL, failure);
    return supervise_learner(run, failure);
}

/* Nobody watches a timer, so any failure of its run should show in the metrics. */
static void mark_refusal(const struct run *run, const struct failure *failure)
{
    struct failure lesser;

    if (versions_live(run->store->versions) != NULL &&
        (failure->status == GATE_REFUSED || run->retraining->occasion != OCCASION_BY_HAND))
        store_mark(run->store, MARK_REFUSED, failure->text, &lesser);
}

bool retrain(const struct retraining *retraining, struct failure *failure)
{
    const char *path = retraining->entry->model;
    struct store_options options = {.create = true};
    struct run run = {.retraining = retraining};

    if (retraining->occasion != OCCASION_ALL)
        options.waiting = retraining->observer->waiting;
    if (account_model_group(retraining->config, &options.group, failure))
        run.store = store_open(path, &options, failure);

    bool pinned = run.store != NULL && !retraining->force && folder_has(run.store->fd, MARK_PINNED);
    bool ok = pinned || (run.store != NULL && make_version(&run, failure));

    if (!ok && run.store != NULL)
        mark_refusal(&run, failure);
    store_close(&run.store);
    if (!run.told)
        retraining->observer->finished(path, pinned ? RETRAIN_PINNED : RETRAIN_FAILED, NULL,
                                       failure);
    return ok;
}

bool retrain_has_yet_to_start(const struct config *config, const struct model_entry *entry)
{
    g_autofree char *link = g_build_filename(entry->model, MODEL_CURRENT, NULL);
    bool from_template =
        entry->recipients.count == 0 && g_strcmp0(entry->model, config->model) != 0;
    struct stat status;

    return from_template && lstat(link, &status) != 0 && errno == ENOENT;
}
