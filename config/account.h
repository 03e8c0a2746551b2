/* The users and groups that the configuration names, and giving up root for one of them. */
#ifndef CONFIG_ACCOUNT_H
#define CONFIG_ACCOUNT_H

#include <limits.h>
#include <sys/stat.h>

#include "config/config.h"

/* Whom the package's unit runs the milter as. */
#define PACKAGED_USER "mailvane"

#define NO_GROUP ((gid_t)-1)

struct account {
    uid_t uid;
    gid_t gid;
    char name[LOGIN_NAME_MAX]; /* empty if the user has only a number */
};

/* False, with the account unchanged, if there is no such user. */
bool account_find(const char *name, struct account *account_r);
struct account account_nobody(void);
struct account account_of_file(const struct stat *status);

/* The user's name or else number, for the caller to g_free(). */
char *account_label(const struct account *account);

/* For good, with that user's groups and no others. */
bool account_become(const struct account *account, struct failure *failure);

/* The group that is to read the models, or NO_GROUP to leave that to the model folder. */
bool account_model_group(const struct config *config, gid_t *group_r, struct failure *failure);

#endif
