/* Opening and locking a model folder, and its marks. */
#include "trainer/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "model/model.h"
#include "trainer/command.h"
#include "trainer/store/folder.h"
#include "trainer/store/path_walk.h"

bool store_cannot_write(const char *path, struct failure *failure)
{
    int status = errno == EACCES || errno == EPERM ? EX_NOPERM : EX_CANTCREAT;

    return fail(failure, status, "cannot write the model folder %s: %s", path, g_strerror(errno));
}

/* What root writes goes to the folder's owner, who can then retrain without root. */
bool store_share(const struct store *store, int folder, const char *name)
{
    const int flags = AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH;
    struct stat status;

    if (fstat(store->fd, &status) != 0)
        return false;

    uid_t owner = geteuid() == 0 ? status.st_uid : geteuid();
    gid_t group = store->group == NO_GROUP ? status.st_gid : store->group;

    return fchownat(folder, name, owner, group, flags) == 0 || store->group == NO_GROUP;
}

/* Parents are open to all, as install(1) makes them, or the milter could not reach the model. */
static int make_folders(struct store *store, int parent, const char *missing)
{
    g_auto(GStrv) names = g_strsplit(missing, "/", -1);
    int folder = folder_open(parent, ".");
    mode_t mask = umask(0);

    for (char **name = names; *name != NULL && folder >= 0; name++) {
        if (**name == '\0')
            continue;

        bool last = name[1] == NULL || (name[1][0] == '\0' && name[2] == NULL);
        int above = folder;

        store->created = mkdirat(above, *name, last ? 0750 : 0755) == 0;
        folder = store->created || errno == EEXIST ? folder_open(above, *name) : -1;
        close(above);
    }
    umask(mask);
    return folder;
}

static bool open_folder(struct store *store, bool create, struct failure *failure)
{
    struct path_end end;

    if (!path_walk(store->path, &end, failure))
        return false;
    if (end.missing[0] != '\0' && !create)
        fail(failure, EX_NOINPUT, "there is no model folder %s", store->path);
    else if ((store->fd = make_folders(store, end.fd, end.missing)) < 0)
        store_cannot_write(store->path, failure);
    path_end_clear(&end);
    return store->fd >= 0;
}

static bool lock_folder(struct store *store, bool wait, struct failure *failure)
{
    if (flock(store->fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK) {
        if (!wait)
            return fail(failure, EX_TEMPFAIL, "another trainer is at work in %s", store->path);
        command_warn("waiting for another trainer in %s", store->path);
        if (flock(store->fd, LOCK_EX) == 0)
            return true;
    }
    return fail(failure, EX_OSERR, "cannot lock %s: %s", store->path, g_strerror(errno));
}

static bool open_locked(struct store *store, const struct store_options *options,
                        struct failure *failure)
{
    struct stat status;

    while (open_folder(store, options->create, failure) &&
           lock_folder(store, options->wait, failure)) {
        /* The trainer before us may have made the folder, failed, and removed it. */
        if (fstat(store->fd, &status) != 0 || status.st_nlink > 0)
            return true;
        close(store->fd);
        store->fd = -1;
    }
    return false;
}

static bool check_link(const struct store *store, struct failure *failure)
{
    struct stat status;

    if (fstatat(store->fd, MODEL_CURRENT, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        !S_ISLNK(status.st_mode))
        return fail(failure, EX_CANTCREAT,
                    "%s/" MODEL_CURRENT " is not a link; move it away, or choose another folder",
                    store->path);
    return true;
}

void store_clear_staging(struct store *store)
{
    if (store->staging < 0)
        store->staging = folder_open(store->fd, STORE_STAGING);
    if (store->staging >= 0) {
        g_autoptr(GPtrArray) names = folder_list(store->staging);

        for (size_t i = 0; i < names->len; i++)
            unlinkat(store->staging, names->pdata[i], 0);
        close(store->staging);
        store->staging = -1;
    }
    if (unlinkat(store->fd, STORE_STAGING, AT_REMOVEDIR) != 0)
        unlinkat(store->fd, STORE_STAGING, 0);
    unlinkat(store->fd, STORE_TEMPORARY, 0);
}

struct store *store_open(const char *path, const struct store_options *options,
                         struct failure *failure)
{
    struct store store = {.path = path, .fd = -1, .staging = -1, .group = options->group};

    if (!open_locked(&store, options, failure) || !check_link(&store, failure)) {
        if (store.fd >= 0)
            close(store.fd);
        return NULL;
    }
    store_clear_staging(&store);
    store.versions = versions_list(store.fd);
    return g_memdup2(&store, sizeof(store));
}

void store_close(struct store **store)
{
    if (*store == NULL)
        return;
    store_clear_staging(*store);
    /* Fails, as it should, unless the folder is empty. */
    if ((*store)->created)
        rmdir((*store)->path);
    close((*store)->fd);
    g_array_unref((*store)->versions);
    g_clear_pointer(store, g_free);
}

bool store_mark(struct store *store, const char *mark, const char *line, struct failure *failure)
{
    g_autofree char *text = g_strconcat(line, "\n", NULL);

    if (!folder_write(store->fd, STORE_TEMPORARY, text) ||
        !store_share(store, store->fd, STORE_TEMPORARY) ||
        renameat(store->fd, STORE_TEMPORARY, store->fd, mark) != 0 || fsync(store->fd) != 0)
        return store_cannot_write(store->path, failure);
    return true;
}

bool store_unmark(struct store *store, const char *mark, struct failure *failure)
{
    if (unlinkat(store->fd, mark, 0) != 0 && errno != ENOENT)
        return store_cannot_write(store->path, failure);
    return true;
}
