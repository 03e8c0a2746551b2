/* A cheap sign that a model folder's live version has changed. */
#ifndef MILTER_STAMP_H
#define MILTER_STAMP_H

#include <stdbool.h>
#include <sys/types.h>
#include <time.h>

/* Of the version folder: it differs after the link moves, and after rsync renames a file in. */
struct stamp {
    dev_t device;
    ino_t inode;
    struct timespec changed;
    time_t modified;
};

/* `folder` is a model folder or a version folder. All zero if it is neither. */
struct stamp stamp_take(const char *folder);
bool stamp_equal(const struct stamp *a, const struct stamp *b);

#endif
