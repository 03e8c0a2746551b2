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

struct store_options {
    bool create;
    /* Called before waiting for another trainer. Without it, opening fails with EX_TEMPFAIL. */
    void (*waiting)(const char *path);
    gid_t group; /* may read what is written; NO_GROUP for the folder's own */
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

/*
 * Makes the staged files the live version, unread, and clears the marks. Only `keep` versions stay:
 * the one that was live, and the newest.
 */
bool store_publish(struct store *store, size_t keep, struct failure *failure);

/* Verifies a kept version, and makes it the live one until it is unpinned. */
bool store_roll_back(struct store *store, const struct version *version, struct failure *failure);

bool store_mark(struct store *store, const char *mark, const char *line, struct failure *failure);
bool store_unmark(struct store *store, const char *mark, struct failure *failure);

/* Whether an entry of any open folder is a model's: one of its versions, marks or reports. */
bool store_owns(int folder, const char *name);

/* For trainer/store/ alone. */
bool store_uses_name(const char *name);
bool store_cannot_write(const char *path, struct failure *failure);
bool store_share(const struct store *store, int folder, const char *name);

#endif
