#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "trainer/archive/archive.h"
#include "trainer/archive/mail_stream.h"
#include "trainer/base/safe_text.h"
#include "trainer/cli/command.h"
#include "trainer/cli/tally_output.h"
#include "trainer/cli/verdict_line.h"
#include "trainer/eval/evaluate.h"

struct classifying {
    struct model *model;
    const struct verdict_settings *settings;
    struct verdict_lines *lines;
};

static bool classify(void *context, void *classifier, const struct mail *mail, GString *line)
{
    const struct classifying *classifying = context;
    struct verdict verdict;

    if (!classifier_run(classifier, classifying->model, classifying->settings, &mail->text,
                        &verdict))
        return false;
    verdict_lines_append(classifying->lines, mail->source, &verdict, line);
    return true;
}

static bool print_line(void *context, const struct mail *mail, const void *line, size_t length,
                       struct failure *failure)
{
    (void)context;
    (void)mail;
    return fwrite_unlocked(line, 1, length, stdout) == length ||
           fail(failure, EX_IOERR, "cannot write the output: %s", strerror(errno));
}

static bool classify_paths(const char *const *paths, struct classifying *classifying,
                           struct failure *failure)
{
    static const struct mail_job job = {classifier_scratch_new, classifier_scratch_free, classify,
                                        print_line};
    struct mail_stream *stream = mail_stream_new(&job, classifying);
    struct archive_request request = {
        .text = model_text_settings(classifying->model),
        .sink = mail_stream_push,
        .sink_context = stream,
        .tally = tally_new(),
    };
    bool ok = archive_read_unlabelled(paths, &request, failure);

    /* What was read before a failure still gets its lines. */
    ok = mail_stream_flush(stream, failure) && ok;
    if (ok)
        tally_print_skipped(request.tally, stderr);
    tally_free(&request.tally);
    mail_stream_free(&stream);
    return ok;
}

/* What --batch keeps from one line to the next. */
struct batch {
    const struct invocation *invocation;
    struct classifying *classifying;
    struct classifier *classifier;
    GString *answer;
    bool behind; /* the live version would not open, and the user has been told */
};

/* A process that runs for weeks must not keep its first model. */
static void follow_live_version(struct batch *batch)
{
    g_autofree char *link = g_build_filename(batch->invocation->config->model, MODEL_CURRENT, NULL);
    struct classifying *classifying = batch->classifying;
    struct failure failure;
    char live[PATH_MAX];

    if (realpath(link, live) == NULL || strcmp(live, model_version_path(classifying->model)) == 0)
        return;
    struct model *model = command_open_model(batch->invocation, &failure);

    if (model == NULL && !batch->behind)
        command_warn("%s; keeping model %s", failure.text, model_id(classifying->model));
    batch->behind = model == NULL;
    if (model == NULL)
        return;
    verdict_lines_free(&classifying->lines);
    model_free(&classifying->model);
    classifying->model = model;
    classifying->lines = verdict_lines_new(model, true);
}

static bool take_only_message(void *context, const struct mail *mail, struct failure *failure)
{
    struct batch *batch = context;

    if (batch->answer->len > 0)
        return fail(failure, EX_DATAERR, "there is more than one message");
    return classify(batch->classifying, batch->classifier, mail, batch->answer) ||
           fail_no_memory(failure);
}

/* Exactly one line, whatever the path is, since the caller waits for it. */
static void answer_path(struct batch *batch, const char *path)
{
    /* Standard input is taken. */
    const char *const paths[] = {strcmp(path, "-") == 0 ? "./-" : path, NULL};
    struct archive_request request = {
        .text = model_text_settings(batch->classifying->model),
        .sink = take_only_message,
        .sink_context = batch,
        .tally = tally_new(),
    };
    struct failure failure;

    g_string_truncate(batch->answer, 0);
    if (!archive_read_unlabelled(paths, &request, &failure)) {
        safe_text_append_json(g_string_assign(batch->answer, "{\"source\":"), path);
        safe_text_append_json(g_string_append(batch->answer, ",\"error\":"), failure.text);
        g_string_append(batch->answer, "}\n");
    }
    tally_free(&request.tally);
    fputs(batch->answer->str, stdout);
}

static bool classify_batch(const struct invocation *invocation, struct classifying *classifying,
                           struct failure *failure)
{
    g_autoptr(GString) answer = g_string_new(NULL);
    struct batch batch = {invocation, classifying, classifier_new(), answer, false};
    char *line = NULL;
    size_t size = 0;
    ssize_t length;

    if (batch.classifier == NULL)
        return fail_no_memory(failure);
    while (fflush(stdout) == 0 && (length = getline(&line, &size, stdin)) > 0) {
        while (length > 0 && (line[length - 1] == '\n' || line[length - 1] == '\r'))
            line[--length] = '\0';
        follow_live_version(&batch);
        answer_path(&batch, line);
    }
    free(line);
    classifier_free(&batch.classifier);
    return !ferror(stdin) || fail(failure, EX_IOERR, "cannot read the paths");
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    static char output_buffer[64 * 1024];
    bool batch = command_option(invocation, "batch") != NULL;

    if (batch && invocation->operand_count > 0)
        return fail(failure, EX_USAGE, "--batch takes its paths from standard input");
    struct classifying classifying = {command_open_model(invocation, failure),
                                      &invocation->config->verdict, NULL};

    if (classifying.model == NULL)
        return false;
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, output_buffer, _IOFBF, sizeof(output_buffer));
    classifying.lines = verdict_lines_new(classifying.model, invocation->json || batch);
    bool ok =
        batch ? classify_batch(invocation, &classifying, failure)
              : classify_paths((const char *const *)invocation->operands, &classifying, failure);

    verdict_lines_free(&classifying.lines);
    model_free(&classifying.model);
    return ok;
}

const struct command cmd_classify = {
    .name = "classify",
    .operands = "[PATH...]",
    .summary = "print a verdict for each message",
    .description =
        "Prints a line for each message, in input order: where it is, its category,\n"
        "the confidence, the leading votes, and any reason or limit, separated by\n"
        "tabs. PATH is a message, a mailbox or a folder; the default is standard input.\n",
    .shared = OPTION_MODEL | OPTION_JSON | OPTION_VERDICT,
    .options = {{"batch", NULL, "answer each path on stdin with one line of JSON"}},
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
