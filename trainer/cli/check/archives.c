#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/path.h"
#include "trainer/cli/check/check.h"

static bool may_read(const char *path, struct failure *failure)
{
    struct stat status;

    if (stat(path, &status) == 0 && access(path, S_ISDIR(status.st_mode) ? R_OK | X_OK : R_OK) == 0)
        return true;
    return fail(failure, errno == EACCES ? EX_NOPERM : EX_NOINPUT, "%s", g_strerror(errno));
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

void check_archives(const struct model_entry *entry, struct findings *findings)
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
