/* The users that root becomes for the work that it should not do itself. */
#ifndef TRAINER_RETRAIN_ACCOUNT_H
#define TRAINER_RETRAIN_ACCOUNT_H

#include <limits.h>
#include <sys/types.h>

#include "config/config.h"

/* Whom the package's unit runs the milter as. */
#define PACKAGED_USER "mailvane"

struct account {
    uid_t uid;
    gid_t gid;
    char name[LOGIN_NAME_MAX]; /* empty if the user has only a number */
};

/* False, with the account unchanged, if there is no such user. */
bool account_find(const char *name, struct account *account_r);
struct account account_nobody(void);

/* Whose a configured archive is, /PATH or NAME=/PATH: `user`'s, or else its owner's. */
bool account_of_archive(const char *archive, const char *user, struct account *account_r,
                        struct failure *failure);

/* Who reads it for root: the same user, but nobody in place of root. */
bool account_of_reader(const char *archive, const char *user, struct account *account_r,
                       struct failure *failure);

/* The user's name or else number, for the caller to g_free(). */
char *account_label(const struct account *account);

/* For good, with that user's groups and no others. */
bool account_become(const struct account *account, struct failure *failure);

/* The group that is to read the models, or NO_GROUP to leave that to the model folder. */
bool account_model_group(const struct config *config, gid_t *group_r, struct failure *failure);

#endif
