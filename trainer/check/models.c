#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "config/path.h"
#include "model/model.h"
#include "trainer/check/check.h"
#include "trainer/store/folder.h"
#include "trainer/store/store.h"

struct inspection {
    const struct config *config;
    const struct account *milter;
    const struct model_entry *entry;
    struct findings *findings;
};

static void check_archives(const struct inspection *inspection)
{
    const struct model_entry *entry = inspection->entry;
    struct account reader;

    if (entry->user != NULL && !access_find_user(entry->user, &reader)) {
        findings_problem(inspection->findings, EX_NOUSER, "model %s: there is no user \"%s\"",
                         entry->model, entry->user);
        findings_advice("correct \"user\" in its entry, or remove it to use the archives' owner");
    }
    for (size_t i = 0; i < entry->archives.count; i++) {
        const char *archive = entry->archives.items[i];

        if (access(path_of_archive(archive), F_OK) != 0 && errno != EACCES) {
            findings_problem(inspection->findings, EX_NOINPUT, "archive %s: %s", archive,
                             g_strerror(errno));
            findings_advice("correct \"archives\", or retraining will fail");
        }
    }
}

static void advise_on_failure(const struct model_entry *entry, int status)
{
    g_autofree char *path = findings_shell_word(entry->model);

    if (status == EX_NOPERM)
        findings_advice("run this check as root");
    else if (status != EX_NOINPUT)
        findings_advice("train it again, or: mailvane rollback -m %s", path);
    else if (entry->archives.count > 0)
        findings_advice("mail passes untagged until you run: mailvane train --all");
    else
        findings_advice("mail passes untagged until you run: mailvane train -m %s ARCHIVE", path);
}

static bool open_model(const char *path, struct failure *failure)
{
    struct model *model = model_open(path, METHOD_COMBINED, MODEL_MAPPED, failure);
    bool opened = model != NULL;

    model_free(&model);
    return opened;
}

static void check_readable(const struct inspection *inspection)
{
    const struct account *milter = inspection->milter;
    const char *model = inspection->entry->model;
    struct failure failure;

    if (milter == NULL || access_try(milter, open_model, model, &failure))
        return;
    findings_problem(inspection->findings, failure.status, "as the milter's user, %s: %s",
                     milter->name, failure.text);
    if (access_advise_on_folders(milter, model))
        return;
    g_autofree char *group = access_group_of(milter);
    g_autofree char *path = findings_shell_word(model);

    findings_advice("chgrp -R %s %s", group, path);
    findings_advice("and for later training, set \"group: %s\" under \"training:\"", group);
}

static void check_precision(const struct inspection *inspection, const struct model *model)
{
    const struct verdict_settings *verdict = &inspection->config->verdict;
    struct precision_point point;

    if (verdict->precision == 0)
        return;
    if (model_precision_point(model, verdict->method, verdict->precision, &point)) {
        findings_ok("a precision of %g%% tags about %.0f%% of mail", 100 * verdict->precision,
                    100 * point.coverage);
        return;
    }
    findings_problem(inspection->findings, EX_CONFIG,
                     "it cannot reach a precision of %g%%, so all mail would be unsure",
                     100 * verdict->precision);
    findings_advice("lower \"precision\", or train on more mail");
}

static bool has_category(const struct model *model, const char *name)
{
    for (int category = 0; category < (int)model_category_count(model); category++) {
        if (g_ascii_strcasecmp(model_category_name(model, category), name) == 0)
            return true;
    }
    return false;
}

static void check_routes(const struct inspection *inspection, const struct model *model)
{
    const struct string_maps *routes = &inspection->config->milter.routes;

    for (size_t i = 0; i < routes->count; i++) {
        const struct named_map *route = &routes->maps[i];
        char buffer[PATH_MAX];
        const char *path = config_model_for(inspection->config, route->name, buffer);

        if (g_strcmp0(path, inspection->entry->model) != 0)
            continue;
        for (size_t j = 0; j < route->map.count; j++) {
            if (has_category(model, route->map.pairs[j].name))
                continue;
            findings_problem(inspection->findings, EX_CONFIG,
                             "it has no category \"%s\", which the routes for %s name",
                             route->map.pairs[j].name, route->name);
            findings_advice("\"mailvane info\" lists the categories");
        }
    }
}

static void check_marks(const char *model)
{
    int folder = open(model, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    if (folder < 0)
        return;
    g_autofree char *refusal = folder_read(folder, STORE_REFUSED);

    if (refusal != NULL)
        findings_note("its last training was refused: %s", g_strchomp(refusal));
    if (folder_has(folder, STORE_PINNED))
        findings_note("a rollback stands, so training leaves it as it is");
    close(folder);
}

static void check_model(const struct inspection *inspection)
{
    const char *path = inspection->entry->model;
    struct failure failure;
    struct model *model =
        model_open(path, inspection->config->verdict.method, MODEL_MAPPED, &failure);

    if (model == NULL) {
        findings_problem(inspection->findings, failure.status, "%s", failure.text);
        advise_on_failure(inspection->entry, failure.status);
        return;
    }
    findings_ok("model %s (%s, %zu categories)", path, model_id(model),
                model_category_count(model));
    check_readable(inspection);
    check_precision(inspection, model);
    check_routes(inspection, model);
    check_marks(path);
    model_free(&model);
}

void check_models(const struct config *config, const struct account *milter,
                  struct findings *findings)
{
    g_autoptr(GPtrArray) entries = config_all_models(config);

    if (entries->len == 0) {
        findings_problem(findings, EX_CONFIG, "there is no model");
        findings_advice("set \"model\" in the configuration, or name one with -m");
    }
    for (size_t i = 0; i < entries->len; i++) {
        const struct inspection inspection = {config, milter, entries->pdata[i], findings};

        check_model(&inspection);
        check_archives(&inspection);
    }
}
