/*
 * The policy on symbolic links: none may lead one user's process, or root's, to another user's
 * files, even if it changes meanwhile. A link is trusted if it was made by root, by the user whom
 * this process runs as, or by the owner of what the path leads to.
 */
#ifndef TRAINER_BASE_LINKS_H
#define TRAINER_BASE_LINKS_H

#include <fcntl.h>
#include <sys/stat.h>

#include "model/base/failure.h"

/* Opening this way never waits, whatever the name has turned into. */
#define OPEN_WITHOUT_WAITING (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

struct path_end {
    int fd; /* O_PATH, of the last part that exists */
    struct stat status;
    char *missing; /* the rest of the path, which has no ".."; empty if it all exists */
};

/*
 * Follows the operator's path as far as it exists. Run as root, fails with EX_NOPERM at a link that
 * is not trusted. After success, call path_end_clear().
 */
bool path_walk(const char *path, struct path_end *end_r, struct failure *failure);
void path_end_clear(struct path_end *end);

/* A folder that links must stay inside. */
struct boundary {
    int fd;
    const char *path;
};

/* These three return a descriptor, or -1 with errno set: EXDEV for a refusal. */

/* Opens a path, if it still leads to the file that was `seen` there. */
int link_open_same(int folder, const char *path, const struct stat *seen);
/* Opens what a trusted link leads to, wherever that is. */
int link_open_trusted(int folder, const char *name);
/* Opens what the link at `path` leads to, if that is inside the boundary. */
int link_open_inside(const struct boundary *boundary, const char *path);

#endif
