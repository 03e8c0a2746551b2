#include "trainer/cli/command.h"
#include "trainer/cli/evaluation_output.h"
#include "trainer/cli/page/markup.h"
#include "trainer/cli/page/page.h"
#include "trainer/cli/tally_output.h"
#include "trainer/cli/training_output.h"
#include "trainer/eval/replay.h"

struct results {
    const struct evaluator *evaluator;
    const struct evaluator *other; /* may be NULL, and then so is the comparison */
    const struct comparison *comparison;
    const struct replay *replay; /* may be NULL */
};

static json_t *replay_json(const struct replay *replay)
{
    return json_pack("{sI sI sI sI sI sI sI}", "step", (json_int_t)replay->step, "models",
                     (json_int_t)replay->models, "undated", (json_int_t)replay->undated,
                     "before_model", (json_int_t)replay->before_model, "new_folder",
                     (json_int_t)replay->evaluator->unknown, "new_folder_tagged",
                     (json_int_t)replay->evaluator->unknown_tagged, "unchecked",
                     (json_int_t)replay->unchecked);
}

static void print_json(const struct results *results)
{
    const struct evaluator *evaluator = results->evaluator;
    json_t *object = evaluation_json(evaluator->evaluation);

    json_object_set_new(object, "model", json_string(model_id(evaluator->model)));
    json_object_set_new(object, "method", json_string(method_name(evaluator->settings->method)));
    json_object_set_new(object, "archive", tally_json(evaluator->tally));
    json_object_set_new(object, "trained_on", json_integer((json_int_t)evaluator->trained_on));
    if (results->comparison != NULL)
        json_object_set_new(object, "against", comparison_json(results->comparison));
    if (results->replay != NULL)
        json_object_set_new(object, "replay", replay_json(results->replay));
    command_print_json(object);
}

static void print_text(const struct results *results, const char *note)
{
    evaluation_print_categories(results->evaluator->evaluation, stdout);
    putchar('\n');
    evaluation_print_summary(results->evaluator->evaluation, stdout);
    if (results->comparison != NULL) {
        putchar('\n');
        comparison_print(results->comparison, stdout);
    }
    if (note[0] != '\0')
        printf("\n%s", note);
}

static void describe_replay(GString *note, const struct replay *replay)
{
    g_string_append_printf(note,
                           "Replayed by date in steps of %zu. Trainings: %zu.\n"
                           "Not judged: %zu that came before the first model.\n",
                           replay->step, replay->models, replay->before_model);
    if (replay->evaluator->unknown > 0)
        g_string_append_printf(
            note,
            "Not judged: %zu whose folder was still empty. Another folder's tag went to %zu.\n",
            replay->evaluator->unknown, replay->evaluator->unknown_tagged);
    if (replay->unchecked > 0)
        g_string_append_printf(note,
                               "Not judged: %zu that a stored tag filed, and nobody has read.\n",
                               replay->unchecked);
    if (replay->undated > 0)
        g_string_append_printf(note, "Taken first, in random order: %zu without a date.\n",
                               replay->undated);
}

static void describe_overlap(GString *note, const char *whose, const struct evaluator *evaluator)
{
    if (evaluator != NULL && evaluator->trained_on > 0)
        g_string_append_printf(note,
                               "%s was trained on %zu of these %u messages, which flatters it. Use "
                               "other mail, or --replay.\n",
                               whose, evaluator->trained_on,
                               evaluator->evaluation->predictions->len);
}

static bool report(const struct invocation *invocation, const struct results *results,
                   struct failure *failure)
{
    const char *html = command_option(invocation, "html");
    g_autoptr(GString) note = g_string_new(NULL);

    if (results->replay != NULL)
        describe_replay(note, results->replay);
    else
        describe_overlap(note, "The model", results->evaluator);
    describe_overlap(note, "The other model", results->other);
    tally_print_skipped(results->evaluator->tally, stderr);
    if (invocation->json)
        print_json(results);
    else
        print_text(results, note->str);
    return html == NULL ||
           evaluation_page_write(html, results->evaluator, note->str, results->comparison, failure);
}

static bool compare(const struct invocation *invocation, const struct evaluator *ours,
                    const struct evaluator *other, struct failure *failure)
{
    if (other->sources != ours->sources)
        return fail(failure, EX_TEMPFAIL,
                    "the mail changed between the two models' readings; compare them on a copy");

    struct comparison comparison = comparison_make(ours->evaluation, other->evaluation);

    return report(invocation, &(struct results){ours, other, &comparison, NULL}, failure);
}

/* Each model reads the mail for itself, since they may have different text settings. */
static bool measure(const struct invocation *invocation, const struct model *model,
                    const struct model *other_model, struct failure *failure)
{
    const char *const *archives = (const char *const *)invocation->operands;
    struct evaluator *evaluator = evaluate(model, invocation->config, archives, failure);
    struct evaluator *other = NULL;
    bool ok = evaluator != NULL;

    if (ok && other_model != NULL) {
        other = evaluate(other_model, invocation->config, archives, failure);
        ok = other != NULL && compare(invocation, evaluator, other, failure);
    } else if (ok) {
        ok = report(invocation, &(struct results){.evaluator = evaluator}, failure);
    }
    evaluator_free(&other);
    evaluator_free(&evaluator);
    return ok;
}

static bool run_model(const struct invocation *invocation, struct failure *failure)
{
    const char *against = command_option(invocation, "against");
    struct model *model = command_open_model(invocation, failure);
    struct model *other = NULL;
    bool ok = model != NULL;

    if (ok && against != NULL) {
        other = model_open(against, invocation->config->verdict.method, MODEL_MAPPED, failure);
        ok = other != NULL;
    }
    ok = ok && measure(invocation, model, other, failure);
    model_free(&other);
    model_free(&model);
    return ok;
}

static void show_progress(size_t replayed, size_t read)
{
    g_autofree char *line = replayed == 0
                                ? g_strdup_printf("Reading mail: %zu", read)
                                : g_strdup_printf("Replaying: %zu of %zu", replayed, read);

    training_as_text.progress(line);
}

static bool run_replay(const struct invocation *invocation, struct failure *failure)
{
    const char *step = command_option(invocation, "step");
    guint64 messages = 0;

    if (invocation->model_given || command_option(invocation, "against") != NULL)
        return fail(failure, EX_USAGE,
                    "--replay trains its own models, so it takes no -m or --against");
    if (step != NULL && !g_ascii_string_to_unsigned(step, 10, 1, UINT32_MAX, &messages, NULL))
        return fail(failure, EX_USAGE, "--step needs a number of messages, not \"%s\"", step);

    const struct replay_request request = {
        invocation->config, (const char *const *)invocation->operands, messages, show_progress};
    struct replay *replay = replay_run(&request, failure);

    training_as_text.progress("");

    bool ok = replay != NULL &&
              report(invocation,
                     &(struct results){.evaluator = replay->evaluator, .replay = replay}, failure);

    replay_free(&replay);
    return ok;
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    if (!page_check_path(command_option(invocation, "html"), failure))
        return false;
    if (command_option(invocation, "replay") != NULL)
        return run_replay(invocation, failure);
    if (command_option(invocation, "step") != NULL)
        return fail(failure, EX_USAGE, "--step goes with --replay");
    return run_model(invocation, failure);
}

const struct command cmd_eval = {
    .name = "eval",
    .operands = "ARCHIVE...",
    .summary = "measure a model on mail whose categories are known",
    .description = "Classifies every message and compares the verdict with where it is filed.\n"
                   "ARCHIVE is as for train: a folder whose children are the categories, a\n"
                   "Maildir++, or NAME=PATH. Use mail that the model was not trained on.\n"
                   "With --replay it needs no model: in order of date, it trains on the past,\n"
                   "judges the next messages, and repeats.\n",
    .shared = OPTION_MODEL | OPTION_JSON | OPTION_VERDICT,
    .options = {{"html", "FILE", "also write a report page"},
                {"against", "MODEL", "compare with another model, by McNemar's test"},
                {"replay", NULL, "show what would have happened on this mail"},
                {"step", "N", "with --replay, retrain after every N messages"}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
