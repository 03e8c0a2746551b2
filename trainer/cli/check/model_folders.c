#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/path.h"
#include "model/score/model.h"
#include "trainer/cli/check/check.h"
#include "trainer/retrain/readers.h"
#include "trainer/retrain/retrain.h"

struct inspection {
    const struct config *config;
    const struct account *milter;
    const struct model_entry *entry;
    struct findings *findings;
};

/* `mailvane NAME`, for this model and this configuration. The caller frees it with g_free(). */
static char *command_for(const struct inspection *inspection, const char *name)
{
    const char *file = inspection->config->path;
    g_autofree char *model = findings_shell_word(inspection->entry->model);
    g_autofree char *config = file != NULL ? findings_shell_word(file) : NULL;

    if (config == NULL)
        return g_strdup_printf("mailvane %s -m %s", name, model);
    return g_strdup_printf("mailvane %s -c %s -m %s", name, config, model);
}

static char *training_command(const struct inspection *inspection)
{
    g_autofree char *command = command_for(inspection, "train");

    return g_strconcat(command, inspection->entry->archives.count > 0 ? "" : " ARCHIVE", NULL);
}

static void report_failure(const struct inspection *inspection, const struct failure *failure)
{
    g_autofree char *train = training_command(inspection);
    g_autofree char *rollback = command_for(inspection, "rollback");

    if (retrain_has_yet_to_start(inspection->config, inspection->entry)) {
        findings_note("model %s is not trained yet", inspection->entry->model);
        return;
    }
    findings_problem(inspection->findings, failure->status, "%s", failure->text);
    if (failure->status == EX_NOPERM)
        findings_advice("run this check as root");
    else if (failure->status == EX_NOINPUT)
        findings_advice("mail passes untagged until you run: %s", train);
    else
        findings_advice("train it again, or: %s", rollback);
}

static void check_readable(const struct inspection *inspection)
{
    const struct account *milter = inspection->milter;
    const char *model = inspection->entry->model;
    struct failure failure;

    if (milter == NULL || access_try(milter, verify_model, model, &failure))
        return;
    findings_problem(inspection->findings, failure.status, "as the milter's user, %s: %s",
                     milter->name, failure.text);
    if (access_advise_on_folders(milter, model))
        return;
    g_autofree char *group = access_group_of(milter);
    g_autofree char *path = findings_shell_word(model);

    /* The folder may hold other files, which are not for the milter. */
    findings_advice("chgrp %s %s && chmod g+rx %s && chgrp -R %s %s/" VERSION_PREFIX "*", group,
                    path, path, group, path);
    findings_advice("and for later training, set \"group: %s\" under \"training:\"", group);
}

static bool may_read(const char *path, struct failure *failure)
{
    struct stat status;

    if (stat(path, &status) == 0 && access(path, S_ISDIR(status.st_mode) ? R_OK | X_OK : R_OK) == 0)
        return true;
    return fail(failure, errno == EACCES ? EX_NOPERM : EX_NOINPUT, "%s", g_strerror(errno));
}

static bool find_mail_owner(const struct inspection *inspection, struct account *owner_r)
{
    struct failure unused;
    struct readers *readers =
        readers_new(inspection->config, inspection->entry, OCCASION_ALL, &unused);
    bool found = readers != NULL && readers_sole_owner(readers) != 0 &&
                 account_of_archive(model_entry_source(inspection->entry, 0),
                                    inspection->entry->user, owner_r, &unused);

    readers_free(&readers);
    return found;
}

static void check_filter(const struct inspection *inspection)
{
    const char *model = inspection->entry->model;
    const char *file = inspection->config->path;
    struct account owner;
    struct failure failure;

    if (!find_mail_owner(inspection, &owner))
        return;
    g_autofree char *name = account_label(&owner);
    g_autofree char *train = training_command(inspection);

    /* Dovecot runs it with none of the user's further groups. */
    owner.name[0] = '\0';
    if (!access_try(&owner, may_read, file, &failure)) {
        findings_problem(inspection->findings, failure.status,
                         "\"filter\" cannot read %s as user %s: %s", file, name, failure.text);
        findings_advice("let every user read that file");
    } else if (!access_try(&owner, verify_model, model, &failure)) {
        findings_problem(inspection->findings, failure.status,
                         "\"filter\" would fail as user %s: %s", name, failure.text);
        if (!access_advise_on_folders(&owner, model))
            findings_advice("where the file system has ACLs, training lets that user in: %s",
                            train);
    }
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
            if (has_category(model, route->map.pairs[j].name) ||
                g_ascii_strcasecmp(route->map.pairs[j].name, UNSURE_NAME) == 0)
                continue;
            findings_problem(inspection->findings, EX_CONFIG,
                             "it has no category \"%s\", which the routes for %s name",
                             route->map.pairs[j].name, route->name);
            findings_advice("\"mailvane info\" lists the categories");
        }
    }
}

static void check_marks(const struct inspection *inspection)
{
    struct marks marks = marks_read(inspection->entry->model);
    g_autofree char *train = training_command(inspection);
    g_autofree char *rollback = command_for(inspection, "rollback");

    if (marks.refused != NULL) {
        findings_note("its last training was refused: %s", marks.refused);
        findings_advice("once the archives are as they should be: %s --force", train);
    }
    if (marks.pinned) {
        findings_note("a rollback stands, so training leaves it as it is");
        findings_advice("to end that: %s --unpin", rollback);
    }
    g_free(marks.refused);
}

static void check_model(const struct inspection *inspection)
{
    const char *path = inspection->entry->model;
    struct failure failure;
    struct model *model =
        verify_model(path, &failure)
            ? model_open(path, inspection->config->verdict.method, MODEL_MAPPED, &failure)
            : NULL;

    if (model == NULL) {
        report_failure(inspection, &failure);
        return;
    }
    findings_ok("model %s (%s, %zu categories)", path, model_id(model),
                model_category_count(model));
    check_readable(inspection);
    /* Only with a model per recipient must mail be tagged again at delivery. */
    if (g_strcmp0(path, inspection->config->model) != 0)
        check_filter(inspection);
    check_precision(inspection, model);
    check_routes(inspection, model);
    model_free(&model);
}

static void check_reader(const char *archive, const char *user, struct findings *findings)
{
    const char *path = path_of_archive(archive);
    struct account reader;
    struct failure failure;

    if (!account_of_reader(archive, user, &reader, &failure)) {
        findings_problem(findings, failure.status, "archive %s", failure.text);
        findings_advice("name the folder that the link leads to");
        return;
    }
    if (access_try(&reader, may_read, path, &failure))
        return;

    g_autofree char *name = account_label(&reader);

    findings_problem(findings, failure.status, "\"train --all\" reads %s as user %s: %s", path,
                     name, failure.text);
    if (!access_advise_on_folders(&reader, path))
        findings_advice("let that user read it, or give it to a user other than root");
}

/* Whether `train --all` will be able to read them. */
static void check_archives(const struct model_entry *entry, struct findings *findings)
{
    struct account user;

    if (entry->user != NULL && !account_find(entry->user, &user)) {
        findings_problem(findings, EX_NOUSER, "model %s: there is no user \"%s\"", entry->model,
                         entry->user);
        findings_advice("correct \"user\" in its entry, or remove it to use the archives' owner");
        return;
    }
    for (size_t i = 0; i < entry->archives.count; i++) {
        const char *archive = entry->archives.items[i];

        if (access(path_of_archive(archive), F_OK) != 0 && errno != EACCES) {
            findings_problem(findings, EX_NOINPUT, "archive %s: %s", archive, g_strerror(errno));
            findings_advice("correct \"archives\", or retraining will fail");
        } else if (geteuid() == 0) {
            check_reader(archive, entry->user, findings);
        }
    }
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
        const struct model_entry *entry = entries->pdata[i];
        const struct config own = config_for_model(config, entry->model);
        const struct inspection inspection = {&own, milter, entry, findings};

        check_model(&inspection);
        check_marks(&inspection);
        check_archives(entry, findings);
    }
}
