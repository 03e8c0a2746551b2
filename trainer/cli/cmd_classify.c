#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "trainer/archive/archive.h"
#include "trainer/archive/mail_stream.h"
#include "trainer/cli/command.h"
#include "trainer/cli/tally_output.h"
#include "trainer/cli/verdict_line.h"
#include "trainer/eval/evaluate.h"

struct classifying {
    const struct model *model;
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

static bool run(const struct invocation *invocation, struct failure *failure)
{
    static char output_buffer[64 * 1024];
    struct model *model = command_open_model(invocation, failure);
    struct classifying classifying = {model, &invocation->config->verdict, NULL};
    bool ok;

    if (model == NULL)
        return false;
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, output_buffer, _IOFBF, sizeof(output_buffer));
    classifying.lines = verdict_lines_new(model, invocation->json);
    ok = classify_paths((const char *const *)invocation->operands, &classifying, failure);
    verdict_lines_free(&classifying.lines);
    model_free(&model);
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
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
