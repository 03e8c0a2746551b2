#include "trainer/cli/command.h"
#include "trainer/cli/evaluation_output.h"
#include "trainer/cli/page/markup.h"
#include "trainer/cli/page/page.h"
#include "trainer/cli/tally_output.h"

static void print_results(const struct invocation *invocation, const struct evaluator *evaluator,
                          const struct comparison *comparison)
{
    if (invocation->json) {
        json_t *object = evaluation_json(evaluator->evaluation);

        json_object_set_new(object, "model", json_string(model_id(evaluator->model)));
        json_object_set_new(object, "method",
                            json_string(method_name(evaluator->settings->method)));
        json_object_set_new(object, "archive", tally_json(evaluator->tally));
        if (comparison != NULL)
            json_object_set_new(object, "against", comparison_json(comparison));
        command_print_json(object);
        return;
    }
    evaluation_print_categories(evaluator->evaluation, stdout);
    putchar('\n');
    evaluation_print_summary(evaluator->evaluation, stdout);
    if (comparison != NULL) {
        putchar('\n');
        comparison_print(comparison, stdout);
    }
}

/* `other` may be NULL. */
static bool report(const struct invocation *invocation, const struct evaluator *evaluator,
                   const struct evaluator *other, struct failure *failure)
{
    const char *html = command_option(invocation, "html");
    const struct comparison *compared = NULL;
    struct comparison comparison;

    if (other != NULL) {
        if (other->sources != evaluator->sources)
            return fail(
                failure, EX_TEMPFAIL,
                "the mail changed between the two models' readings; compare them on a copy");
        comparison = comparison_make(evaluator->evaluation, other->evaluation);
        compared = &comparison;
    }
    tally_print_skipped(evaluator->tally, stderr);
    print_results(invocation, evaluator, compared);
    return html == NULL || evaluation_page_write(html, evaluator, compared, failure);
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
        ok = other != NULL;
    }
    ok = ok && report(invocation, evaluator, other, failure);
    evaluator_free(&other);
    evaluator_free(&evaluator);
    return ok;
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    const char *against = command_option(invocation, "against");
    struct model *model = command_open_model(invocation, failure);
    struct model *other = NULL;
    bool ok = model != NULL && page_check_path(command_option(invocation, "html"), failure);

    if (ok && against != NULL) {
        other = model_open(against, invocation->config->verdict.method, MODEL_MAPPED, failure);
        ok = other != NULL;
    }
    ok = ok && measure(invocation, model, other, failure);
    model_free(&other);
    model_free(&model);
    return ok;
}

const struct command cmd_eval = {
    .name = "eval",
    .operands = "ARCHIVE...",
    .summary = "measure a model on mail whose categories are known",
    .description = "Classifies every message and compares the verdict with where it is filed.\n"
                   "ARCHIVE is as for train: a folder whose children are the categories, a\n"
                   "Maildir++, or NAME=PATH. Use mail that the model was not trained on.\n",
    .shared = OPTION_MODEL | OPTION_JSON | OPTION_VERDICT,
    .options = {{"html", "FILE", "also write a report page"},
                {"against", "MODEL", "compare with another model, by McNemar's test"}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
