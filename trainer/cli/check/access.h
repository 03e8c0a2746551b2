/* What another user may do, found by trying it in a process that has become that user. */
#ifndef TRAINER_CLI_CHECK_ACCESS_H
#define TRAINER_CLI_CHECK_ACCESS_H

#include "trainer/retrain/account.h"

typedef bool access_trial(const char *path, struct failure *failure);

/* Only root can try things as someone else. */
bool access_can_try(const struct account *account);

/* The trial's outcome. Its failure has the status EX_NOPERM if it was denied. */
bool access_try(const struct account *account, access_trial *trial, const char *path,
                struct failure *failure);

/* Prints how to open any folder above `path` that the user cannot enter. False if none is shut. */
bool access_advise_on_folders(const struct account *account, const char *path);

/* The name or number of the user's own group, for the caller to g_free(). */
char *access_group_of(const struct account *account);

#endif
