/* Opening and locking a model folder, and its marks. */
#include "trainer/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "model/format/container.h"
#include "trainer/base/folder.h"
#include "trainer/base/links.h"

#define MAKE_WAY "move it away, or choose another folder"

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

static bool write_temporary(const struct store *store, const void *bytes, size_t size)
{
    int fd = folder_write(store->fd, STORE_TEMPORARY, bytes, size);

    if (fd < 0)
        return false;

    bool shared = store_share(store, fd, "");

    close(fd);
    return shared;
}

/* Parents are open to all, as install(1) makes them, or the milter could not reach the model. */
static int make_folders(struct store *store, int parent, const char *missing)
{
    g_autofree char *tidy = g_canonicalize_filename(missing, "/");
    g_auto(GStrv) names = g_strsplit(tidy + 1, "/", -1);
    int folder = folder_open(parent, ".");
    mode_t mask = umask(0);

    for (char **name = names; *name != NULL && folder >= 0; name++) {
        int above = folder;

        store->created = mkdirat(above, *name, name[1] == NULL ? 0750 : 0755) == 0;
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

static bool lock_folder(struct store *store, const struct store_options *options,
                        struct failure *failure)
{
    if (flock(store->fd, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK) {
        if (options->waiting == NULL)
            return fail(failure, EX_TEMPFAIL, "another trainer is at work in %s", store->path);
        options->waiting(store->path);
        if (flock(store->fd, LOCK_EX) == 0)
            return true;
    }
    return fail(failure, EX_OSERR, "cannot lock %s: %s", store->path, g_strerror(errno));
}

static bool open_locked(struct store *store, const struct store_options *options,
                        struct failure *failure)
{
    struct stat status;

    while (open_folder(store, options->create, failure) && lock_folder(store, options, failure)) {
        /* The trainer before us may have made the folder, failed, and removed it. */
        if (fstat(store->fd, &status) != 0 || status.st_nlink > 0)
            return true;
        close(store->fd);
        store->fd = -1;
    }
    return false;
}

/* A model folder may hold other files, but none under a name that training would replace. */
static bool check_contents(const struct store *store, struct failure *failure)
{
    static const char *const marks[] = {MARK_PINNED, MARK_REFUSED};
    struct stat status;

    if (folder_has(store->fd, VERSION_REPORT) && folder_has(store->fd, file_name(FILE_MANIFEST)))
        return fail(failure, EX_USAGE, "%s is one version of a model; name the model's folder",
                    store->path);
    if (fstatat(store->fd, MODEL_CURRENT, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        !S_ISLNK(status.st_mode))
        return fail(failure, EX_CANTCREAT, "%s/" MODEL_CURRENT " is not a link; " MAKE_WAY,
                    store->path);
    for (size_t i = 0; i < G_N_ELEMENTS(marks) && store->versions->len == 0; i++) {
        if (folder_has(store->fd, marks[i]))
            return fail(failure, EX_CANTCREAT, "%s/%s belongs to no model; " MAKE_WAY, store->path,
                        marks[i]);
    }
    return true;
}

static void clear_staging(struct store *store)
{
    int shelter = store->shelter >= 0 ? store->shelter : folder_open(store->fd, STORE_SHELTER);

    if (store->staging >= 0)
        close(store->staging);
    if (shelter >= 0) {
        folder_remove(shelter, STORE_STAGING);
        close(shelter);
    }
    store->shelter = store->staging = -1;
    folder_remove(store->fd, STORE_SHELTER);
    unlinkat(store->fd, STORE_TEMPORARY, 0);
}

struct store *store_open(const char *path, const struct store_options *options,
                         struct failure *failure)
{
    struct store store = {
        .path = path, .fd = -1, .shelter = -1, .staging = -1, .group = options->group};

    if (!open_locked(&store, options, failure)) {
        if (store.fd >= 0)
            close(store.fd);
        return NULL;
    }
    clear_staging(&store);
    store.versions = versions_list(store.fd);

    struct store *opened = g_memdup2(&store, sizeof(store));

    if (!check_contents(opened, failure))
        store_close(&opened);
    return opened;
}

void store_close(struct store **store)
{
    if (*store == NULL)
        return;
    clear_staging(*store);
    /* Fails, as it should, unless the folder is empty. */
    if ((*store)->created)
        rmdir((*store)->path);
    close((*store)->fd);
    g_array_unref((*store)->versions);
    g_clear_pointer(store, g_free);
}

bool store_replace(struct store *store, const char *name, const void *bytes, size_t size,
                   struct failure *failure)
{
    if (!write_temporary(store, bytes, size) ||
        renameat(store->fd, STORE_TEMPORARY, store->fd, name) != 0 || fsync(store->fd) != 0)
        return store_cannot_write(store->path, failure);
    return true;
}

bool store_mark(struct store *store, const char *mark, const char *line, struct failure *failure)
{
    g_autofree char *text = g_strconcat(line, "\n", NULL);

    return store_replace(store, mark, text, strlen(text), failure);
}

bool store_unmark(struct store *store, const char *mark, struct failure *failure)
{
    if (unlinkat(store->fd, mark, 0) != 0 && errno != ENOENT)
        return store_cannot_write(store->path, failure);
    return true;
}

bool store_uses_name(const char *name)
{
    static const char *const ours[] = {MODEL_CURRENT, MARK_PINNED, MARK_REFUSED,
                                       STORE_SHELTER, STORE_STAMP, NULL};

    return g_strv_contains(ours, name) || version_is_name(name);
}

bool store_owns(int folder, const char *name)
{
    if (strcmp(name, VERSION_REPORT) == 0)
        return folder_has(folder, file_name(FILE_MANIFEST));

    g_autoptr(GArray) versions = store_uses_name(name) ? versions_list(folder) : NULL;

    for (size_t i = 0; versions != NULL && i < versions->len; i++) {
        const struct version *version = &g_array_index(versions, struct version, i);

        if (version->live || version->report != NULL)
            return true;
    }
    return false;
}
