#include "trainer/train/account.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "trainer/store/path_walk.h"
#include "trainer/store/store.h"

#define PACKAGED_USER "mailvane"

enum {
    NOBODY_ID = 65534
};

static struct account account_from(const struct passwd *entry)
{
    struct account account = {.uid = entry->pw_uid, .gid = entry->pw_gid};

    g_strlcpy(account.name, entry->pw_name, sizeof(account.name));
    return account;
}

struct account account_nobody(void)
{
    const struct passwd *entry = getpwnam("nobody");

    return entry != NULL ? account_from(entry) : (struct account){NOBODY_ID, NOBODY_ID, ""};
}

static struct account account_of_file(const struct stat *status)
{
    const struct passwd *entry = getpwuid(status->st_uid);

    if (entry != NULL)
        return account_from(entry);
    /* Virtual mailboxes often belong to numbers alone. */
    return (struct account){status->st_uid, status->st_gid != 0 ? status->st_gid : NOBODY_ID, ""};
}

bool account_of_archive(const char *archive, const char *user, struct account *account_r,
                        struct failure *failure)
{
    const char *named = archive[0] == '/' ? NULL : strstr(archive, "=/");
    struct path_end end;

    if (user != NULL) {
        const struct passwd *entry = getpwnam(user);

        if (entry == NULL)
            return fail(failure, EX_NOUSER, "there is no user \"%s\" to read %s", user, archive);
        *account_r = account_from(entry);
        return true;
    }
    if (!path_walk(named != NULL ? named + 1 : archive, &end, failure))
        return false;
    *account_r = account_of_file(&end.status);
    path_end_clear(&end);
    return true;
}

bool account_become(const struct account *account, struct failure *failure)
{
    int grouped =
        account->name[0] != '\0' ? initgroups(account->name, account->gid) : setgroups(0, NULL);

    if (grouped != 0 || setresgid(account->gid, account->gid, account->gid) != 0 ||
        setresuid(account->uid, account->uid, account->uid) != 0)
        return fail(failure, EX_NOPERM, "cannot become user %u: %s", account->uid,
                    g_strerror(errno));
    return true;
}

bool account_model_group(const struct config *config, gid_t *group_r, struct failure *failure)
{
    *group_r = NO_GROUP;
    if (config->training.group != NULL) {
        const struct group *entry = getgrnam(config->training.group);

        if (entry == NULL)
            return fail(failure, EX_CONFIG, "training.group: there is no group \"%s\"",
                        config->training.group);
        *group_r = entry->gr_gid;
    } else if (geteuid() == 0) {
        const char *user = config->milter.user;
        const struct passwd *entry = getpwnam(user != NULL ? user : PACKAGED_USER);

        if (entry != NULL)
            *group_r = entry->pw_gid;
    }
    return true;
}
