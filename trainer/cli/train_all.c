#include "trainer/cli/train_all.h"

#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include "trainer/archive/names.h"
#include "trainer/base/parallel.h"
#include "trainer/cli/command.h"
#include "trainer/cli/training_output.h"
#include "trainer/retrain/child.h"

enum {
    LEAST_JOBS = 2, /* so that one user who is stuck holds up no other */
    MOST_JOBS = 4,  /* unless more are asked for: each takes memory, and can use every CPU */
};

/* A process that trains one model after another: passing over one costs less than starting it. */
struct job {
    struct retraining retraining; /* its entry is NULL while the job is free */
    struct child child;
    int out; /* these two collect what it prints */
    int err;
};

struct round {
    struct job *jobs;
    size_t job_count;
    size_t running;
    bool as_text;
    size_t tried;
    size_t shown;
    size_t failed;
    int status; /* of the last failure */
};

/* Until it is abandoned. */
static _Noreturn bool work(void *context, FILE *parent, struct failure *failure)
{
    struct job *job = context;

    dup2(job->out, STDOUT_FILENO);
    dup2(job->err, STDERR_FILENO);
    child_close_files(parent);
    for (;;) {
        if (retrain(&job->retraining, failure))
            failure->status = EX_OK;
        fflush(stdout);
        /* The entries were all made before this process, so their addresses hold here too. */
        child_ask(parent, failure, sizeof(*failure), &job->retraining, sizeof(job->retraining));
    }
}

static bool is_empty(int fd)
{
    return lseek(fd, 0, SEEK_END) <= 0;
}

static void pass_on(int fd, FILE *stream)
{
    char buffer[BUFSIZ];
    ssize_t length;

    for (off_t at = 0; (length = pread(fd, buffer, sizeof(buffer), at)) > 0; at += length)
        fwrite(buffer, 1, (size_t)length, stream);
    fflush(stream);
    if (ftruncate(fd, 0) == 0)
        lseek(fd, 0, SEEK_SET);
}

/* A model that was passed over has printed no text. */
static void conclude(struct round *round, struct job *job, const struct failure *failure)
{
    const struct model_entry *entry = g_steal_pointer(&job->retraining.entry);

    if (round->as_text && !(is_empty(job->out) && is_empty(job->err))) {
        fputs(round->shown > 0 ? "\n== " : "== ", stdout);
        command_print_text(entry->model);
        putchar('\n');
        round->shown++;
    }
    pass_on(job->out, stdout);
    pass_on(job->err, stderr);
    if (failure->status == EX_OK)
        return;
    if ((failure->status == EX_DATAERR || failure->status == EX_NOINPUT) &&
        retrain_has_yet_to_start(job->retraining.config, entry)) {
        command_warn("%s: passed over: %s", entry->model, failure->text);
    } else {
        command_warn("%s: %s", entry->model, failure->text);
        round->status = failure->status;
        round->failed++;
    }
}

static void finish_some(struct round *round)
{
    g_autofree struct pollfd *watched = g_new(struct pollfd, round->job_count);
    struct failure failure = {0};

    for (size_t i = 0; i < round->job_count; i++) {
        const struct job *job = &round->jobs[i];

        watched[i] = (struct pollfd){job->retraining.entry != NULL ? job->child.fd : -1, POLLIN, 0};
    }
    poll(watched, round->job_count, -1);
    for (size_t i = 0; i < round->job_count; i++) {
        struct job *job = &round->jobs[i];

        if (watched[i].revents == 0)
            continue;
        if (!child_receive_struct(&job->child, &failure, sizeof(failure)))
            child_finish(&job->child, &failure);
        conclude(round, job, &failure);
        round->running--;
    }
}

static void start(struct round *round, const struct model_entry *entry)
{
    struct job *job = round->jobs;
    struct failure failure;

    while (round->running == round->job_count)
        finish_some(round);
    while (job->retraining.entry != NULL)
        job++;
    job->retraining.entry = entry;
    round->tried++;
    if (job->child.pipe != NULL) {
        child_answer(&job->child, &job->retraining, sizeof(job->retraining));
    } else if (!child_start(&job->child, work, job, NO_TIME_LIMIT, &failure)) {
        conclude(round, job, &failure);
        return;
    }
    round->running++;
}

static bool run_round(struct round *round, const struct retraining *retraining,
                      struct failure *failure)
{
    g_autoptr(GPtrArray) entries = config_all_models(retraining->config);
    bool ok = true;

    for (struct job *job = round->jobs; job < round->jobs + round->job_count; job++) {
        *job = (struct job){*retraining, .out = memfd_create("out", MFD_CLOEXEC),
                            .err = memfd_create("err", MFD_CLOEXEC)};
        job->retraining.entry = NULL;
        if (job->out < 0 || job->err < 0)
            ok = fail(failure, EX_OSERR, "cannot collect the output: %s", g_strerror(errno));
    }
    for (size_t i = 0; ok && i < entries->len; i++) {
        const struct model_entry *entry = entries->pdata[i];

        if (entry->archives.count > 0)
            start(round, entry);
    }
    while (round->running > 0)
        finish_some(round);
    for (struct job *job = round->jobs; job < round->jobs + round->job_count; job++) {
        child_abandon(&job->child);
        close(job->out);
        close(job->err);
    }
    return ok;
}

bool train_all(const struct retraining *retraining, struct failure *failure)
{
    size_t asked = retraining->config->training.jobs;
    size_t job_count = asked > 0 ? asked : CLAMP(parallel_workers(), LEAST_JOBS, MOST_JOBS);
    g_autofree struct job *jobs = g_new0(struct job, job_count);
    struct round round = {jobs, job_count, .as_text = retraining->observer == &training_as_text};

    /* This builds the table of folder names, which every reading process would build again. */
    name_role("INBOX");
    if (!run_round(&round, retraining, failure))
        return false;
    if (round.tried == 0)
        command_warn("no configured model has archives, so there is nothing to train");
    else if (round.as_text && round.shown < round.tried)
        printf("%s%zu of %zu models were left as they are.\n", round.shown > 0 ? "\n" : "",
               round.tried - round.shown, round.tried);
    return round.failed == 0 || fail(failure, round.status, "%zu of %zu models were not updated",
                                     round.failed, round.tried);
}
