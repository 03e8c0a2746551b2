#include "trainer/base/safe_text.h"
#include "trainer/cli/command.h"
#include "trainer/cli/page/live_page.h"
#include "trainer/cli/page/markup.h"
#include "trainer/retrain/retrain.h"
#include "trainer/retrain/survey.h"

enum {
    MOST_DAYS = 100 * 365
};

static void model_clear(void *element)
{
    struct live_model *model = element;

    g_free(model->total.name);
    live_free(&model->live);
}

static bool add_model(struct live_report *report, const struct config *config,
                      const struct model_entry *entry, enum occasion occasion,
                      struct failure *failure)
{
    struct live_model model = {.live = live_new(report->days)};

    if (!survey(config, entry, occasion, model.live, failure)) {
        live_free(&model.live);
        return false;
    }
    model.total = live_total(model.live);
    model.total.name = entry->model != NULL ? safe_text(entry->model) : NULL;
    live_add_all(report->all, model.live);
    g_array_append_val(report->models, model);
    return true;
}

/* One that cannot be read is a failure, but the others are added. */
static bool add_all_models(struct live_report *report, const struct config *config,
                           struct failure *failure)
{
    g_autoptr(GPtrArray) entries = config_all_models(config);
    size_t failed = 0;
    int status = EX_OK;

    for (size_t i = 0; i < entries->len; i++) {
        const struct model_entry *entry = entries->pdata[i];
        const struct config own = config_for_model(config, entry->model);

        if (entry->archives.count == 0 || add_model(report, &own, entry, OCCASION_ALL, failure))
            continue;
        if ((failure->status == EX_DATAERR || failure->status == EX_NOINPUT) &&
            retrain_has_yet_to_start(config, entry))
            continue;
        command_warn("%s: %s", entry->model, failure->text);
        status = failure->status;
        failed++;
    }
    if (failed > 0)
        return fail(failure, status, "models whose mail could not be read: %zu", failed);
    return report->models->len > 0 ||
           fail(failure, EX_NOINPUT, "no configured model has archives with mail in them");
}

static bool add_models(struct live_report *report, const struct invocation *invocation,
                       struct failure *failure)
{
    const struct config *config = invocation->config;
    const struct model_entry by_hand = {
        .model = invocation->model_given ? config->model : NULL,
        .archives = {(const char *const *)invocation->operands, invocation->operand_count},
    };

    if (report->of_all)
        return add_all_models(report, config, failure);
    if (invocation->operand_count > 0)
        return add_model(report, config, &by_hand, OCCASION_BY_HAND, failure);

    g_autofree struct model_entry *entry = command_configured_entry(invocation, failure);

    return entry != NULL && add_model(report, config, entry, OCCASION_CONFIGURED, failure);
}

static bool show(const struct live_report *report, const struct invocation *invocation,
                 struct failure *failure)
{
    const char *html = command_option(invocation, "html");

    if (invocation->json) {
        for (size_t i = 0; i < report->models->len; i++)
            command_print_json(live_json(live_report_model(report, i)));
    } else {
        live_print(report);
    }
    return html == NULL || live_page_write(html, report, failure);
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    const char *period = command_option(invocation, "days");
    bool all = command_option(invocation, "all") != NULL;
    char filed_header[TAG_NAME_SIZE];
    guint64 days = 0;

    if (all && (invocation->model_given || invocation->operand_count > 0))
        return fail(failure, EX_USAGE, "--all takes models and archives from the configuration");
    if (period != NULL && !g_ascii_string_to_unsigned(period, 10, 1, MOST_DAYS, &days, NULL))
        return fail(failure, EX_USAGE, "--days needs a number from 1 to %d, not \"%s\"", MOST_DAYS,
                    period);
    if (!page_check_path(command_option(invocation, "html"), failure))
        return false;
    tag_name(&invocation->config->headers, TAG_FILED, filed_header);

    g_autoptr(GArray) models = g_array_new(FALSE, FALSE, sizeof(struct live_model));
    struct live_report report = {models, live_new(0), all, (unsigned)days, filed_header};
    bool ok = add_models(&report, invocation, failure);

    g_array_set_clear_func(models, model_clear);
    g_array_sort(models, live_worst_first);
    if (models->len > 0)
        ok = show(&report, invocation, failure) && ok;
    live_free(&report.all);
    return ok;
}

const struct command cmd_report = {
    .name = "report",
    .operands = "[ARCHIVE...]",
    .summary = "show how the tags on stored mail have fared",
    .description = "Compares each message's stored tag with where the message is now, and gives\n"
                   "the live precision by category and by week. With no ARCHIVE, it reads those\n"
                   "that the configuration names for the model. Nothing is changed.\n",
    .shared = OPTION_MODEL | OPTION_JSON,
    .options = {{"all", NULL, "every configured model, the worst first"},
                {"days", "N", "only mail dated in the last N days"},
                {"html", "FILE", "also write a report page"}},
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_OPERANDS,
    .run = run,
};
