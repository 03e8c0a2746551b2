#include <errno.h>
#include <grp.h>
#include <string.h>
#include <unistd.h>

#include "trainer/cli/check/check.h"
#include "trainer/retrain/child.h"

struct access_attempt {
    const struct account *account;
    access_trial *trial;
    const char *path;
};

bool access_can_try(const struct account *account)
{
    return geteuid() == 0 || geteuid() == account->uid;
}

static bool make_attempt(void *context, FILE *parent G_GNUC_UNUSED, struct failure *failure)
{
    const struct access_attempt *attempt = context;

    return account_become(attempt->account, failure) && attempt->trial(attempt->path, failure);
}

bool access_try(const struct account *account, access_trial *trial, const char *path,
                struct failure *failure)
{
    struct access_attempt attempt = {account, trial, path};
    struct child child;

    if (geteuid() == account->uid)
        return trial(path, failure);
    return child_start(&child, make_attempt, &attempt, NO_TIME_LIMIT, failure) &&
           child_finish(&child, failure);
}

/* The failure's text is the first folder that is shut. */
static bool enter_folders(const char *path, struct failure *failure)
{
    for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, MAX(slash - path, 1));

        if (access(folder, X_OK) != 0 && errno == EACCES)
            return fail(failure, EX_NOPERM, "%s", folder);
    }
    return true;
}

bool access_advise_on_folders(const struct account *account, const char *path)
{
    struct failure shut;

    if (access_try(account, enter_folders, path, &shut) || shut.status != EX_NOPERM)
        return false;
    g_autofree char *folder = findings_shell_word(shut.text);
    g_autofree char *user = account_label(account);

    findings_advice("%s cannot enter %s; to allow that: setfacl -m u:%s:x %s", user, shut.text,
                    user, folder);
    return true;
}

char *access_group_of(const struct account *account)
{
    const struct group *entry = getgrgid(account->gid);

    return entry != NULL ? g_strdup(entry->gr_name) : g_strdup_printf("%u", account->gid);
}
