#include "milter/stamp.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "model/score/model.h"

struct stamp stamp_take(const char *folder)
{
    char link[PATH_MAX];
    struct stat status;

    snprintf(link, sizeof(link), "%s/" MODEL_CURRENT, folder);
    if (stat(link, &status) != 0 && stat(folder, &status) != 0)
        return (struct stamp){0};
    return (struct stamp){
        .device = status.st_dev,
        .inode = status.st_ino,
        .changed = status.st_ctim,
        .modified = status.st_mtime,
    };
}

bool stamp_equal(const struct stamp *a, const struct stamp *b)
{
    return a->device == b->device && a->inode == b->inode &&
           a->changed.tv_sec == b->changed.tv_sec && a->changed.tv_nsec == b->changed.tv_nsec;
}
