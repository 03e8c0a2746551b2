#include "config/account.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

enum {
    NOBODY_ID = 65534
};

static struct account account_from(const struct passwd *entry)
{
    struct account account = {.uid = entry->pw_uid, .gid = entry->pw_gid};

    g_strlcpy(account.name, entry->pw_name, sizeof(account.name));
    return account;
}

bool account_find(const char *name, struct account *account_r)
{
    const struct passwd *entry = getpwnam(name);

    if (entry != NULL)
        *account_r = account_from(entry);
    return entry != NULL;
}

struct account account_nobody(void)
{
    struct account nobody = {NOBODY_ID, NOBODY_ID, ""};

    account_find("nobody", &nobody);
    return nobody;
}

struct account account_of_file(const struct stat *status)
{
    const struct passwd *entry = getpwuid(status->st_uid);

    if (entry != NULL)
        return account_from(entry);
    /* Virtual mailboxes often belong to numbers alone. */
    return (struct account){status->st_uid, status->st_gid != 0 ? status->st_gid : NOBODY_ID, ""};
}

char *account_label(const struct account *account)
{
    return account->name[0] != '\0' ? g_strdup(account->name) : g_strdup_printf("%u", account->uid);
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
        struct account milter;

        if (account_find(user != NULL ? user : PACKAGED_USER, &milter))
            *group_r = milter.gid;
    }
    return true;
}
