#include <signal.h>

#include "trainer/command.h"
#include "trainer/train/retrain.h"

/* A template finds every user, and most users have sorted no mail into topics yet. */
static bool has_yet_to_start(const struct config *config, const struct model_entry *entry,
                             const struct failure *failure)
{
    g_autofree char *link = g_build_filename(entry->model, MODEL_CURRENT, NULL);
    bool from_template =
        entry->recipients.count == 0 && g_strcmp0(entry->model, config->model) != 0;

    return from_template && (failure->status == EX_DATAERR || failure->status == EX_NOINPUT) &&
           !g_file_test(link, G_FILE_TEST_IS_SYMLINK);
}

static bool train_all(struct retraining *retraining, struct failure *failure)
{
    g_autoptr(GPtrArray) entries = config_all_models(retraining->config);
    size_t tried = 0;
    size_t failed = 0;
    int status = EX_OK;

    for (size_t i = 0; i < entries->len; i++) {
        const struct model_entry *entry = entries->pdata[i];

        if (entry->archives.count == 0)
            continue;
        if (!retraining->json) {
            fputs(tried > 0 ? "\n== " : "== ", stdout);
            command_print_text(entry->model);
            putchar('\n');
        }
        tried++;
        retraining->entry = entry;
        if (retrain(retraining, failure))
            continue;
        if (has_yet_to_start(retraining->config, entry, failure)) {
            command_warn("%s: passed over: %s", entry->model, failure->text);
        } else {
            command_warn("%s: %s", entry->model, failure->text);
            status = failure->status;
            failed++;
        }
    }
    if (tried == 0)
        command_warn("no configured model has archives, so there is nothing to train");
    return failed == 0 ||
           fail(failure, status, "%zu of %zu models were not updated", failed, tried);
}

/* The entry that the configuration has for a model, wherever it has it. */
static const struct model_entry *find_entry(const GPtrArray *entries, const char *model)
{
    g_autofree char *wanted = g_canonicalize_filename(model, NULL);

    for (size_t i = 0; i < entries->len; i++) {
        const struct model_entry *entry = entries->pdata[i];
        g_autofree char *path = g_canonicalize_filename(entry->model, NULL);

        if (g_str_equal(path, wanted) && entry->archives.count > 0)
            return entry;
    }
    return NULL;
}

static bool train_configured(struct retraining *retraining, struct failure *failure)
{
    /* With -m naming one of the `models`, the top-level archives are another model's. */
    struct config others = *retraining->config;
    struct model_entry plain = {.model = others.model, .archives = others.archives};

    others.model = NULL;

    g_autoptr(GPtrArray) entries = config_all_models(&others);
    const struct model_entry *entry = find_entry(entries, plain.model);
    struct retraining chosen = *retraining;

    chosen.entry = entry != NULL ? entry : &plain;
    if (chosen.entry->archives.count == 0)
        return fail(failure, EX_USAGE,
                    "no archives: name them on the command line, or under `archives` in the "
                    "configuration");
    return retrain(&chosen, failure);
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    struct model_entry by_hand = {
        .model = invocation->config->model,
        .archives = {(const char *const *)invocation->operands, invocation->operand_count},
    };
    struct retraining retraining = {
        .config = invocation->config,
        .entry = &by_hand,
        .force = command_option(invocation, "force") != NULL,
        .json = invocation->json,
    };

    /* A limit on file size should fail like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    if (command_option(invocation, "all") != NULL) {
        if (invocation->model_given || invocation->operand_count > 0)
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
    return train_configured(&retraining, failure);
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
    .options = {{"all", NULL, "train every model in the configuration"},
                {"force", NULL, "publish despite the gate or a pin"}},
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_OPERANDS,
    .run = run,
};
