/* Staging a version, and moving the link. */
#include "trainer/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/score/model.h"
#include "trainer/base/folder.h"

bool store_holds_only_models(const struct store *store)
{
    g_autoptr(GPtrArray) names = folder_list(store->fd);

    for (size_t i = 0; names != NULL && i < names->len; i++) {
        if (!store_uses_name(folder_name(names, i)))
            return false;
    }
    return true;
}

/* Lets the group into the model folder, unless that would also let it at someone's other files. */
static bool admit_group(const struct store *store)
{
    const mode_t others = S_IROTH | S_IXOTH;
    struct stat status;

    if (fstat(store->fd, &status) != 0)
        return false;
    if (store->group == NO_GROUP || (status.st_mode & others) == others ||
        !store_holds_only_models(store))
        return true;
    return fchown(store->fd, (uid_t)-1, store->group) == 0 &&
           fchmod(store->fd, (status.st_mode & ALLPERMS) | S_IRGRP | S_IXGRP) == 0;
}

static bool make_private_folder(int parent, const char *name, int *fd_r)
{
    return mkdirat(parent, name, 0700) == 0 && (*fd_r = folder_open(parent, name)) >= 0;
}

bool store_stage(struct store *store, uid_t writer, struct failure *failure)
{
    struct stat status;

    if (!make_private_folder(store->fd, STORE_SHELTER, &store->shelter) ||
        fstat(store->shelter, &status) != 0)
        return store_cannot_write(store->path, failure);
    if (geteuid() == 0 && status.st_uid != 0)
        return fail(failure, EX_NOPERM, "%s/" STORE_SHELTER " was replaced by user %u", store->path,
                    status.st_uid);
    if (!make_private_folder(store->shelter, STORE_STAGING, &store->staging))
        return store_cannot_write(store->path, failure);
    if (fchown(store->staging, writer, store->group) != 0)
        return fail(failure, EX_NOPERM, "cannot give the model in %s to its group: %s", store->path,
                    g_strerror(errno));
    return admit_group(store) || store_cannot_write(store->path, failure);
}

/* Their writer may have left anything there. */
static bool adopt_files(const struct store *store)
{
    if (fchown(store->staging, geteuid(), (gid_t)-1) != 0 || fchmod(store->staging, 0700) != 0)
        return false;

    g_autoptr(GPtrArray) names = folder_list(store->staging);
    struct stat status;

    for (size_t i = 0; names != NULL && i < names->len; i++) {
        const char *name = folder_name(names, i);

        if (fstatat(store->staging, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            return false;
        if (!S_ISREG(status.st_mode) || status.st_nlink != 1) {
            errno = EPERM;
            return false;
        }
        if (!store_share(store, store->staging, name))
            return false;
    }
    return names != NULL && store_share(store, store->staging, "") &&
           fchmod(store->staging, 0750) == 0 && fsync(store->staging) == 0;
}

bool store_adopt(struct store *store, struct failure *failure)
{
    return adopt_files(store) || store_cannot_write(store->path, failure);
}

static bool move_link(struct store *store, const char *version, struct failure *failure)
{
    if (symlinkat(version, store->fd, STORE_TEMPORARY) != 0 ||
        renameat(store->fd, STORE_TEMPORARY, store->fd, MODEL_CURRENT) != 0 ||
        fsync(store->fd) != 0)
        return store_cannot_write(store->path, failure);
    return true;
}

static bool is_listed(const struct retention *retention, const struct version *version)
{
    for (size_t i = 0; i < KEPT_DAYS_LIMIT; i++) {
        if (retention->also[i] == version->number)
            return true;
    }
    return false;
}

/* After a rollback the live version is an old one, and the one most worth keeping. */
static void remove_old_versions(const struct store *store, const struct retention *retention)
{
    size_t spare = retention->count - 1 - (versions_live(store->versions) != NULL);

    for (size_t i = store->versions->len; i-- > 0;) {
        const struct version *version = &g_array_index(store->versions, struct version, i);

        if (version->live)
            continue;
        if (spare > 0)
            spare--;
        else if (!is_listed(retention, version))
            version_remove(store->fd, version);
    }
}

static bool clear_marks(struct store *store, struct failure *failure)
{
    return store_unmark(store, MARK_REFUSED, failure) && store_unmark(store, MARK_PINNED, failure);
}

unsigned store_next_number(const struct store *store)
{
    size_t count = store->versions->len;

    return count == 0 ? 1 : g_array_index(store->versions, struct version, count - 1).number + 1;
}

bool store_publish(struct store *store, const struct retention *retention, struct failure *failure)
{
    struct version version = version_numbered(store_next_number(store));

    if (renameat(store->shelter, STORE_STAGING, store->fd, version.name) != 0 ||
        fsync(store->fd) != 0)
        return store_cannot_write(store->path, failure);
    if (!move_link(store, version.name, failure))
        return false;
    remove_old_versions(store, retention);
    return clear_marks(store, failure);
}

bool store_renew(struct store *store, struct failure *failure)
{
    const char *const names[] = {file_name(FILE_EXEMPLARS), VERSION_REPORT};
    const struct version *live = versions_live(store->versions);
    int folder = live != NULL ? folder_open(store->fd, live->name) : -1;
    bool ok = folder >= 0;

    for (size_t i = 0; ok && i < G_N_ELEMENTS(names); i++)
        ok = renameat(store->staging, names[i], folder, names[i]) == 0 || errno == ENOENT;
    ok = (ok && fsync(folder) == 0) || store_cannot_write(store->path, failure);
    if (folder >= 0)
        close(folder);
    return ok && clear_marks(store, failure);
}

bool store_withdraw(struct store *store, struct failure *failure)
{
    return store_unmark(store, MODEL_CURRENT, failure) && clear_marks(store, failure);
}

bool store_roll_back(struct store *store, const struct version *version, struct failure *failure)
{
    g_autofree char *path = g_build_filename(store->path, version->name, NULL);

    return verify_model(path, failure) && store_mark(store, MARK_PINNED, version->name, failure) &&
           move_link(store, version->name, failure) && store_unmark(store, MARK_REFUSED, failure);
}
