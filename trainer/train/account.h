/* The users that root becomes for the work that it should not do itself. */
#ifndef TRAINER_TRAIN_ACCOUNT_H
#define TRAINER_TRAIN_ACCOUNT_H

#include <limits.h>
#include <sys/types.h>

#include "config/config.h"

struct account {
    uid_t uid;
    gid_t gid;
    char name[LOGIN_NAME_MAX]; /* empty if the user has only a number */
};

struct account account_nobody(void);

/* Who reads a configured archive, /PATH or NAME=/PATH: `user`, or else its owner, even root. */
bool account_of_archive(const char *archive, const char *user, struct account *account_r,
                        struct failure *failure);

/* For good, with that user's groups and no others. */
bool account_become(const struct account *account, struct failure *failure);

/* The group that is to read the models, or NO_GROUP to leave that to the model folder. */
bool account_model_group(const struct config *config, gid_t *group_r, struct failure *failure);

#endif
