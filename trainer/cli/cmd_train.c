#include <signal.h>
#include <sys/stat.h>

#include "trainer/cli/command.h"
#include "trainer/cli/train_all.h"
#include "trainer/cli/training_output.h"

static bool is_same_folder(const char *one, const char *other)
{
    g_autofree char *tidy_one = g_canonicalize_filename(one, NULL);
    g_autofree char *tidy_other = g_canonicalize_filename(other, NULL);
    struct stat a;
    struct stat b;

    return g_str_equal(tidy_one, tidy_other) || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
                                                 a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

/* The top-level archives are for the top-level model, or for one that the file does not know. */
static bool train_configured(const struct invocation *invocation, struct retraining retraining,
                             struct failure *failure)
{
    struct config file = *invocation->config;
    const struct model_entry unknown = {
        .model = file.model, .archives = file.archives, .unsorted = file.unsorted};

    file.model = invocation->configured_model;

    g_autoptr(GPtrArray) entries = config_all_models(&file);

    retraining.entry = &unknown;
    for (size_t i = 0; i < entries->len && retraining.entry == &unknown; i++) {
        const struct model_entry *entry = entries->pdata[i];

        if (is_same_folder(entry->model, unknown.model))
            retraining.entry = entry;
    }
    if (retraining.entry->archives.count == 0)
        return fail(failure, EX_USAGE,
                    "no archives for %s: name them on the command line, or under `archives` in "
                    "the configuration",
                    unknown.model);

    struct model_entry chosen = *retraining.entry;
    struct string_list unsorted = command_option_list(invocation, "unsorted");

    if (unsorted.count > 0)
        chosen.unsorted = unsorted;
    retraining.entry = &chosen;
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
    .description = "Learns categories from archives, estimates quality on held-out threads, and\n"
                   "publishes the model. An ARCHIVE is a folder whose children are the categories\n"
                   "(NAME/ or NAME.mbox), a Maildir++, or NAME=PATH. With none, the configuration\n"
                   "names them. A model that is much worse than the live one is refused.\n",
    .shared = OPTION_MODEL | OPTION_JSON | OPTION_VERDICT,
    .options = {{"unsorted", "PATH", "also learn from unsorted mail; may be repeated"},
                {"all", NULL, "train every configured model whose mail has changed"},
                {"force", NULL, "publish despite the gate or a pin"}},
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_OPERANDS,
    .run = run,
};
