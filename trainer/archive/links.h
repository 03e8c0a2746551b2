/*
 * Follows symbolic links only where that cannot pull in another user's mail, even if they change
 * meanwhile. Each function returns a descriptor, or -1 with errno set: EXDEV for a refusal.
 */
#ifndef TRAINER_ARCHIVE_LINKS_H
#define TRAINER_ARCHIVE_LINKS_H

#include <fcntl.h>

/* Opening this way never waits, whatever the name has turned into. */
#define OPEN_WITHOUT_WAITING (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

/* A folder that links must stay inside. */
struct boundary {
    int fd;
    const char *path;
};

/* Opens what the link at `path` leads to, if that is inside the boundary. */
int link_open_inside(const struct boundary *boundary, const char *path);

/* Opens what a link leads to, wherever that is, if it was made by root, by us or by the owner. */
int link_open_trusted(int folder, const char *name);

#endif
