#include "trainer/base/links.h"

#include <errno.h>
#include <glib.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LINK_LIMIT = 40
};

struct walk {
    int fd;
    GString *rest;
    uid_t link_owners[LINK_LIMIT];
    size_t link_count;
};

static bool expand_link(struct walk *walk, int link, uid_t owner)
{
    char target[PATH_MAX];
    ssize_t length = readlinkat(link, "", target, sizeof(target));

    if (length < 0)
        return false;
    if (walk->link_count == LINK_LIMIT) {
        errno = ELOOP;
        return false;
    }
    walk->link_owners[walk->link_count++] = owner;
    g_string_prepend_len(g_string_prepend_c(walk->rest, '/'), target, length);
    return true;
}

/* Takes one name, or a leading slash, off the rest of the path. Sets errno on failure. */
static bool step(struct walk *walk)
{
    size_t length = MAX(strcspn(walk->rest->str, "/"), 1);
    g_autofree char *name = g_strndup(walk->rest->str, length);
    int next = openat(walk->fd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;

    if (next < 0)
        return false;
    g_string_erase(walk->rest, 0, (gssize)(length + strspn(walk->rest->str + length, "/")));
    if (fstat(next, &status) == 0 && S_ISLNK(status.st_mode)) {
        bool expanded = expand_link(walk, next, status.st_uid);

        close(next);
        return expanded;
    }
    close(walk->fd);
    walk->fd = next;
    return true;
}

/* As for the kernel, ".." leads nowhere from a missing folder. The end would not be the end. */
static bool climbs(const char *missing)
{
    g_auto(GStrv) names = g_strsplit(missing, "/", -1);

    return g_strv_contains((const char *const *)names, "..");
}

/* Returns 0 or an errno. `*stranger_r` is the owner of a link that is not trusted, or else 0. */
static int follow(int folder, const char *path, struct path_end *end_r, uid_t *stranger_r)
{
    struct walk walk = {.fd = openat(folder, path[0] == '/' ? "/" : ".", O_PATH | O_CLOEXEC),
                        .rest = g_string_new(path)};
    bool ok = walk.fd >= 0;
    int error = 0;

    while (ok && walk.rest->len > 0)
        ok = step(&walk);
    *end_r = (struct path_end){.fd = walk.fd, .missing = g_string_free(walk.rest, false)};
    if ((!ok && errno != ENOENT) || fstat(walk.fd, &end_r->status) != 0)
        error = errno;
    else if (climbs(end_r->missing))
        error = ENOENT;
    *stranger_r = 0;
    for (size_t i = 0; i < walk.link_count; i++) {
        uid_t owner = walk.link_owners[i];

        if (owner != 0 && owner != geteuid() && owner != end_r->status.st_uid)
            *stranger_r = owner;
    }
    return error;
}

bool path_walk(const char *path, struct path_end *end_r, struct failure *failure)
{
    uid_t stranger;
    int error = follow(AT_FDCWD, path, end_r, &stranger);

    if (error != 0)
        fail(failure, error == EACCES ? EX_NOPERM : EX_NOINPUT, "%s: %s", path, g_strerror(error));
    else if (stranger != 0 && geteuid() == 0)
        fail(failure, EX_NOPERM,
             "%s: root does not follow a link of user %u to the files of user %u", path, stranger,
             end_r->status.st_uid);
    else
        return true;
    path_end_clear(end_r);
    return false;
}

void path_end_clear(struct path_end *end)
{
    if (end->fd >= 0)
        close(end->fd);
    end->fd = -1;
    g_clear_pointer(&end->missing, g_free);
}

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

int link_open_same(int folder, const char *path, const struct stat *seen)
{
    int fd = openat(folder, path, OPEN_WITHOUT_WAITING);
    struct stat status;

    if (fd >= 0 &&
        (fstat(fd, &status) != 0 || status.st_dev != seen->st_dev || status.st_ino != seen->st_ino))
        return close_and_fail(fd, EXDEV);
    return fd;
}

int link_open_trusted(int folder, const char *name)
{
    struct path_end end;
    uid_t stranger;
    int error = follow(folder, name, &end, &stranger);

    path_end_clear(&end);
    if (stranger == 0 && error == 0)
        return link_open_same(folder, name, &end.status);
    errno = stranger != 0 ? EXDEV : error;
    return -1;
}
