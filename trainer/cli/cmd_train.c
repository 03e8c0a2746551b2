#include <signal.h>

#include "trainer/cli/command.h"
#include "trainer/cli/train_all.h"
#include "trainer/cli/training_output.h"

static bool train_configured(const struct invocation *invocation, struct retraining retraining,
                             struct failure *failure)
{
    g_autofree struct model_entry *entry = command_configured_entry(invocation, failure);
    struct string_list unsorted = command_option_list(invocation, "unsorted");

    if (entry == NULL)
        return false;
    if (unsorted.count > 0)
        entry->unsorted = unsorted;
    retraining.entry = entry;
    return retrain(&retraining, failure);
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    struct model_entry by_hand = {
        .model = invocation->config->model,
        .archives = {(const char *const *)invocation->operands, invocation->operand_count},
        .unsorted = command_option_list(invocation, "unsorted"),
    };
    struct retraining retraining = {
        .config = invocation->config,
        .entry = &by_hand,
        .force = command_option(invocation, "force") != NULL,
        .observer = invocation->json ? &training_as_json : &training_as_text,
    };

    /* A limit on file size should fail like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    if (command_option(invocation, "all") != NULL) {
        if (invocation->model_given || model_entry_source_count(&by_hand) > 0)
            return fail(failure, EX_USAGE,
                        "--all takes models and archives from the configuration");
        retraining.occasion = OCCASION_ALL;
        return train_all(&retraining, failure);
    }
    if (command_model_path(invocation, failure) == NULL)
        return false;
    if (invocation->operand_count > 0)
        return retrain(&retraining, failure);
    retraining.occasion = OCCASION_CONFIGURED;
    return train_configured(invocation, retraining, failure);
}

const struct command cmd_train = {
    .name = "train",
    .operands = "[ARCHIVE...]",
    .summary = "learn from sorted mail, and publish a model",
    .description = "Learns categories from archives, estimates quality on held-out mail, and\n"
                   "publishes the model. An ARCHIVE is a folder whose children are the categories\n"
                   "(NAME/ or NAME.mbox), a Maildir++, or NAME=PATH. With none, the configuration\n"
                   "names them. A model that is much worse than the live one is refused.\n",
    .shared = OPTION_MODEL | OPTION_JSON | OPTION_VERDICT,
    .options = {{"unsorted", "PATH", "also learn from unsorted mail; may be repeated"},
                {"all", NULL, "train each configured model that needs it"},
                {"force", NULL, "publish despite the gate or a pin"}},
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_OPERANDS,
    .run = run,
};
