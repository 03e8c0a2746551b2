/*
 * A model folder, open for change and locked against other trainers. Wherever a change is
 * interrupted, the `current` link names a whole version.
 */
#ifndef TRAINER_STORE_STORE_H
#define TRAINER_STORE_STORE_H

#include "config/account.h"
#include "trainer/store/versions.h"

/* A new version is written in STORE_SHELTER/STORE_STAGING, where no path leads another user. */
#define STORE_SHELTER ".mailvane-staging"
#define STORE_STAGING "version"
#define STORE_TEMPORARY ".mailvane-temporary"
#define STORE_STAMP ".mailvane-stamp" /* what `train --all` last saw of the archives */

struct store_options {
    bool create;
    /* Called before waiting for another trainer. Without it, opening fails with EX_TEMPFAIL. */
    void (*waiting)(const char *path);
    gid_t group; /* may read what is written; NO_GROUP for the folder's own */
};

enum {
    KEPT_DAYS_LIMIT = 1000
};

/* Which old versions stay. */
struct retention {
    size_t count;                   /* the live one, the one that it replaced, and the newest */
    unsigned also[KEPT_DAYS_LIMIT]; /* numbers, or 0 */
};

struct store {
    const char *path;
    int fd;
    int shelter; /* these two are -1 when there is none */
    int staging;
    gid_t group;
    bool created;
    GArray *versions; /* struct version, as they were when it was opened */
};

/* `path` must outlast the store. Clears away what killed runs left. */
struct store *store_open(const char *path, const struct store_options *options,
                         struct failure *failure);

/* Removes whatever is staged, and a folder that was created for nothing. */
void store_close(struct store **store);

/* Makes an empty, private folder for a new version, in which `writer` may create files. */
bool store_stage(struct store *store, uid_t writer, struct failure *failure);

unsigned store_next_number(const struct store *store);

/* Takes the staged files from their writer, unread. They can then be published, or renew. */
bool store_adopt(struct store *store, struct failure *failure);

/* These three clear the marks. */

/* Makes the staged files the live version. */
bool store_publish(struct store *store, const struct retention *retention, struct failure *failure);
/* For a staged model that is the live one: only takes its list of sources, and any report. */
bool store_renew(struct store *store, struct failure *failure);
/* Leaves the model without a live version, so that its mail passes untagged. */
bool store_withdraw(struct store *store, struct failure *failure);

/* Lets one user besides the group read the version in an open folder: the staged, or another. */
bool store_admit_user(const struct store *store, int version, uid_t user, struct failure *failure);

/* Verifies a kept version, and makes it the live one until it is unpinned. */
bool store_roll_back(struct store *store, const struct version *version, struct failure *failure);

bool store_replace(struct store *store, const char *name, const void *bytes, size_t size,
                   struct failure *failure);
bool store_mark(struct store *store, const char *mark, const char *line, struct failure *failure);
bool store_unmark(struct store *store, const char *mark, struct failure *failure);

/* Whether an entry of any open folder is a model's: one of its versions, marks or reports. */
bool store_owns(int folder, const char *name);

/* For trainer/store/ alone. */
bool store_uses_name(const char *name);
bool store_cannot_write(const char *path, struct failure *failure);
bool store_holds_only_models(const struct store *store);
bool store_share(const struct store *store, int folder, const char *name);

#endif
