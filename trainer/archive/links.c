#include "trainer/archive/links.h"

#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int close_and_fail(int fd, int error)
{
    close(fd);
    errno = error;
    return -1;
}

/* `path` has no "..", and no link in it is followed, so the result is below `folder`. */
static int open_below(int folder, char *path)
{
    int fd = openat(folder, ".", OPEN_WITHOUT_WAITING);
    char *rest;

    for (char *name = strtok_r(path, "/", &rest); name != NULL && fd >= 0;
         name = strtok_r(NULL, "/", &rest)) {
        int next = openat(fd, name, OPEN_WITHOUT_WAITING | O_NOFOLLOW);

        if (next < 0)
            return close_and_fail(fd, errno);
        close(fd);
        fd = next;
    }
    return fd;
}

int link_open_inside(const struct boundary *boundary, const char *path)
{
    char root[PATH_MAX];
    char target[PATH_MAX];
    size_t length;

    /* These only propose a path: open_below() is what keeps it inside. */
    if (realpath(boundary->path, root) == NULL || realpath(path, target) == NULL)
        return -1;
    length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(target, root, length) != 0 || (target[length] != '/' && target[length] != '\0')) {
        errno = EXDEV;
        return -1;
    }
    return open_below(boundary->fd, target + length);
}

int link_open_trusted(int folder, const char *name)
{
    /* The owner and the target are read from one descriptor, so that they are of one link. */
    int link = openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat link_status;
    struct stat status;
    char target[PATH_MAX];
    ssize_t length;
    int fd;

    if (link < 0)
        return -1;
    length = readlinkat(link, "", target, sizeof(target) - 1);
    if (length < 0 || fstat(link, &link_status) != 0)
        return close_and_fail(link, errno);
    close(link);
    target[length] = '\0';

    bool by_operator = link_status.st_uid == 0 || link_status.st_uid == geteuid();

    fd = openat(folder, target, OPEN_WITHOUT_WAITING);
    if (by_operator || (fd >= 0 && fstat(fd, &status) == 0 && status.st_uid == link_status.st_uid))
        return fd;
    if (fd >= 0)
        close(fd);
    errno = EXDEV;
    return -1;
}
