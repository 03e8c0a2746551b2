/* Follows a path without letting one user's link lead root to another's files. */
#ifndef TRAINER_BASE_PATH_WALK_H
#define TRAINER_BASE_PATH_WALK_H

#include <sys/stat.h>

#include "model/base/failure.h"

struct path_end {
    int fd; /* O_PATH, of the last part that exists */
    struct stat status;
    char *missing; /* the rest of the path, which has no ".."; empty if it all exists */
};

/*
 * Run as root, fails with EX_NOPERM if a link on the way belongs neither to root nor to the owner
 * of the end. After success, call path_end_clear().
 */
bool path_walk(const char *path, struct path_end *end_r, struct failure *failure);
void path_end_clear(struct path_end *end);

#endif
