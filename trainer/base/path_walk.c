#include "trainer/base/path_walk.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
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
    if (walk->fd >= 0)
        close(walk->fd);
    walk->fd = next;
    return true;
}

static bool check_links(const struct walk *walk, const char *path, uid_t owner,
                        struct failure *failure)
{
    for (size_t i = 0; i < walk->link_count && geteuid() == 0; i++) {
        if (walk->link_owners[i] != 0 && walk->link_owners[i] != owner)
            return fail(failure, EX_NOPERM,
                        "%s: root does not follow a link of user %u to the files of user %u", path,
                        walk->link_owners[i], owner);
    }
    return true;
}

/* As for the kernel, ".." leads nowhere from a missing folder. The end would not be the end. */
static bool climbs(const char *missing)
{
    g_auto(GStrv) names = g_strsplit(missing, "/", -1);

    return g_strv_contains((const char *const *)names, "..");
}

bool path_walk(const char *path, struct path_end *end_r, struct failure *failure)
{
    struct walk walk = {.fd = AT_FDCWD, .rest = g_string_new(path)};
    bool ok = true;

    if (path[0] != '/')
        g_string_prepend(walk.rest, "./");
    while (ok && walk.rest->len > 0)
        ok = step(&walk);
    if ((!ok && errno != ENOENT) || fstat(walk.fd, &end_r->status) != 0)
        ok = fail(failure, errno == EACCES ? EX_NOPERM : EX_NOINPUT, "%s: %s", path,
                  g_strerror(errno));
    else if (climbs(walk.rest->str))
        ok = fail(failure, EX_NOINPUT, "%s: %s", path, g_strerror(ENOENT));
    else
        ok = check_links(&walk, path, end_r->status.st_uid, failure);
    end_r->fd = walk.fd;
    end_r->missing = g_string_free(walk.rest, false);
    if (!ok)
        path_end_clear(end_r);
    return ok;
}

void path_end_clear(struct path_end *end)
{
    if (end->fd >= 0)
        close(end->fd);
    end->fd = -1;
    g_clear_pointer(&end->missing, g_free);
}
