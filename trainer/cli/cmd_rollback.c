#include <string.h>

#include "trainer/cli/command.h"
#include "trainer/cli/training_output.h"

static bool is_called(const struct version *version, const char *name)
{
    g_autofree char *number = g_strdup_printf("%u", version->number);
    g_autoptr(summary_t) summary = summary_parse(version->report);

    return strcmp(name, number) == 0 || strcmp(name, version->name) == 0 ||
           (summary != NULL && strcmp(name, summary->id) == 0);
}

/* The version that the live one replaced is not the one before it, if that was rolled back. */
static bool precedes(const struct version *version, const struct version *live)
{
    g_autoptr(summary_t) candidate = summary_parse(version->report);

    if (candidate == NULL || live == NULL)
        return candidate != NULL;

    g_autoptr(summary_t) summary = summary_parse(live->report);

    return summary != NULL && summary->replaced > 0 ? version->number <= summary->replaced
                                                    : version < live;
}

/* The version of that name or, without one, the version that was live before. */
static const struct version *find_version(const struct store *store, const char *name,
                                          struct failure *failure)
{
    const struct version *live = versions_live(store->versions);

    for (size_t i = store->versions->len; i-- > 0;) {
        const struct version *version = &g_array_index(store->versions, struct version, i);

        if (name != NULL ? is_called(version, name) : precedes(version, live))
            return version;
    }
    if (name != NULL)
        fail(failure, EX_NOINPUT, "%s has no version \"%s\"; `mailvane info` lists them",
             store->path, name);
    else
        fail(failure, EX_NOINPUT, "%s has no earlier version", store->path);
    return NULL;
}

static bool roll_back(struct store *store, const char *name, struct failure *failure)
{
    const struct version *version = find_version(store, name, failure);

    if (version == NULL || !store_roll_back(store, version, failure))
        return false;
    printf("Version %u is live, and pinned: training publishes nothing until "
           "`mailvane rollback --unpin` or `mailvane train --force`.\n",
           version->number);
    return true;
}

static bool unpin(struct store *store, struct failure *failure)
{
    if (store->versions->len == 0)
        return fail(failure, EX_NOINPUT, "no model in %s", store->path);
    if (!store_unmark(store, MARK_PINNED, failure))
        return false;
    puts("The model is not pinned: the next training may replace it.");
    return true;
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    const char *path = command_model_path(invocation, failure);
    const char *name = invocation->operands[0];
    bool unpinning = command_option(invocation, "unpin") != NULL;
    struct store_options options = {.waiting = training_print_waiting};

    if (path == NULL || !account_model_group(invocation->config, &options.group, failure))
        return false;
    if (unpinning && name != NULL)
        return fail(failure, EX_USAGE, "--unpin takes no version");

    struct store *store = store_open(path, &options, failure);
    bool ok =
        store != NULL && (unpinning ? unpin(store, failure) : roll_back(store, name, failure));

    store_close(&store);
    return ok;
}

const struct command cmd_rollback = {
    .name = "rollback",
    .operands = "[VERSION]",
    .summary = "return to an earlier version of a model, and pin it",
    .description = "Returns to the version that the live one replaced, or to the VERSION given: a\n"
                   "number or a model id from `mailvane info`. Training then leaves it in place.\n",
    .shared = OPTION_MODEL,
    .options = {{"unpin", NULL, "only let training publish again"}},
    .max_operands = 1,
    .run = run,
};
