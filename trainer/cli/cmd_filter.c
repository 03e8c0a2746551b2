/* mailvane filter: one message from stdin to stdout, tagged if possible and whole in any case. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include "model/score/classifier.h"
#include "model/text/message.h"
#include "trainer/archive/saved.h"
#include "trainer/cli/command.h"
#include "trainer/cli/rewrite.h"

/* Static, so that passing the message on needs no allocation. */
static struct spool spool;
static sigjmp_buf crashed;

struct judge {
    struct model *model;
    struct message *message;
    struct classifier *classifier;
    struct verdict verdict;
};

static bool read_message(struct message *message, struct failure *failure)
{
    const char *bytes;
    size_t length;

    if (!spool_take(&spool, &bytes, &length, failure))
        return false;
    saved_feed_front(message, bytes, length);
    while (length > 0 && !message_is_full(message)) {
        if (!spool_take(&spool, &bytes, &length, failure))
            return false;
        message_feed(message, bytes, length);
    }
    return true;
}

static bool classify(const struct invocation *invocation, struct judge *judge,
                     struct failure *failure)
{
    judge->model = command_open_recipients_model(invocation, failure);
    if (judge->model == NULL)
        return false;
    judge->message = message_new(model_text_settings(judge->model));
    judge->classifier = classifier_new();
    if (judge->message == NULL || judge->classifier == NULL)
        return fail_no_memory(failure);
    if (!read_message(judge->message, failure))
        return false;
    return classifier_run(judge->classifier, judge->model, &invocation->config->verdict,
                          message_finish(judge->message), &judge->verdict) ||
           fail_no_memory(failure);
}

static void on_crash(int number, siginfo_t *info, void *context)
{
    (void)context;
    /* A signal from outside may come between a read and its counting. */
    if (info->si_code <= 0 && info->si_pid != getpid())
        _exit(EX_TEMPFAIL);
    siglongjmp(crashed, number);
}

/*
 * The model is mapped, so copying another over it in place gives SIGBUS. ICU and GLib crash when
 * memory runs out at the wrong moment.
 */
static bool classify_guarded(const struct invocation *invocation, struct judge *judge,
                             struct failure *failure)
{
    static const int crashes[] = {SIGBUS, SIGSEGV, SIGABRT, SIGTRAP};
    const struct sigaction guard = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO};
    bool ok;

    switch (sigsetjmp(crashed, true)) {
    case 0:
        for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
            sigaction(crashes[i], &guard, NULL);
        ok = classify(invocation, judge, failure);
        break;
    case SIGBUS:
        ok = fail(failure, EX_DATAERR, "the model was truncated while in use");
        break;
    default:
        *judge = (struct judge){0}; /* half made, and not to be freed */
        ok = fail(failure, EX_SOFTWARE, "classifying crashed, perhaps for lack of memory");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++)
        signal(crashes[i], SIG_DFL);
    return ok;
}

static void begin(void)
{
    /* Both then show as failed writes. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    spool_init(&spool, STDIN_FILENO);
}

/* A user whom the template leaves out, or who has filed nothing yet, is no fault to report. */
static bool needs_no_model(const struct invocation *invocation)
{
    const struct config *config = invocation->config;
    const char *recipient = command_option(invocation, "recipient");
    char buffer[PATH_MAX];

    if (recipient == NULL || invocation->model_given || config->model_template == NULL)
        return false;
    const char *path = config_model_candidate(config, recipient, buffer);

    return path == NULL ||
           (path == buffer && config->model == NULL && access(path, F_OK) != 0 && errno == ENOENT);
}

/*
 * Success means that the whole message went out, tagged or not: maildrop defers mail on any other
 * status, and procmail and Sieve go back to the original with its forged headers. EX_TEMPFAIL
 * tells them all not to use the output.
 */
static bool pass_on(const struct invocation *invocation, const struct judge *judge, bool faulty,
                    struct failure *failure)
{
    static const struct tag_settings defaults = TAG_SETTINGS_DEFAULT;
    const struct config *config = invocation->config;

    if (faulty && command_option(invocation, "strict") != NULL) {
        failure->status = EX_TEMPFAIL;
        return false;
    }
    if (faulty)
        command_warn("%s; the message goes on untagged", failure->text);
    rewrite_message(&spool, config != NULL ? &config->headers : &defaults,
                    judge != NULL ? judge->model : NULL, judge != NULL ? &judge->verdict : NULL,
                    stdout);
    spool_close(&spool);
    if (spool.error != 0)
        return fail(failure, EX_TEMPFAIL, "cannot read the message: %s", g_strerror(spool.error));
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(failure, EX_TEMPFAIL, "cannot write the message: %s", g_strerror(errno));
    return true;
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    struct judge judge = {0};

    begin();
    bool judged = classify_guarded(invocation, &judge, failure);
    bool ok = pass_on(invocation, judged ? &judge : NULL, !judged && !needs_no_model(invocation),
                      failure);

    classifier_free(&judge.classifier);
    message_free(&judge.message);
    model_free(&judge.model);
    return ok;
}

static bool rescue(const struct invocation *invocation, struct failure *failure)
{
    /* Someone who mistyped is not sending mail. */
    if (isatty(STDIN_FILENO))
        return false;
    begin();
    return pass_on(invocation, NULL, true, failure);
}

const struct command cmd_filter = {
    .name = "filter",
    .summary = "copy a message from stdin to stdout, adding the headers",
    .description =
        "Copies one message from stdin to stdout with the milter's headers added, and\n"
        "incoming copies of them removed. If it cannot be tagged, the reason goes to\n"
        "stderr, the message still goes out, and the exit status is 0. The status is 75\n"
        "when the message could not be read or written whole.\n",
    .shared = OPTION_MODEL | OPTION_VERDICT,
    .options = {{"recipient", "ADDRESS", "use the model configured for this address"},
                {"strict", NULL, "after a fault, write nothing and exit 75"}},
    .run = run,
    .rescue = rescue,
};
