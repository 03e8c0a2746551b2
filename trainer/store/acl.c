/*
 * Dovecot runs a Sieve filter with the mail user's id and primary group alone. Owning the model
 * would let that user link it to another's, so they get an entry in its access control lists.
 */
#include "trainer/store/store.h"

#include <endian.h>
#include <errno.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "trainer/base/folder.h"
#include "trainer/base/links.h"

static struct posix_acl_xattr_entry entry(uint16_t tag, mode_t bits, uid_t id)
{
    return (struct posix_acl_xattr_entry){htole16(tag), htole16(bits & S_IRWXO), htole32(id)};
}

/* The user may read what the group may. A stranger's file is not root's to share. */
static bool admit(int fd, uid_t owner, uid_t user)
{
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0)
        return false;
    if (status.st_uid != owner || (status.st_mode & S_IRGRP) == 0 ||
        (status.st_mode & S_IROTH) != 0)
        return true;

    mode_t group = status.st_mode >> 3;
    const struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[5];
    } list = {
        {htole32(POSIX_ACL_XATTR_VERSION)},
        {
            entry(ACL_USER_OBJ, status.st_mode >> 6, 0),
            entry(ACL_USER, group & (ACL_READ | ACL_EXECUTE), user),
            entry(ACL_GROUP_OBJ, group, 0),
            entry(ACL_MASK, group, 0),
            entry(ACL_OTHER, status.st_mode, 0),
        },
    };

    return fsetxattr(fd, "system.posix_acl_access", &list, sizeof(list), 0) == 0;
}

static bool admit_to_version(int folder, uid_t owner, uid_t user)
{
    g_autoptr(GPtrArray) names = folder_list(folder);
    bool ok = names != NULL && admit(folder, owner, user);

    for (size_t i = 0; ok && i < names->len; i++) {
        int fd = openat(folder, folder_name(names, i), OPEN_WITHOUT_WAITING | O_NOFOLLOW);

        ok = admit(fd, owner, user);
        if (fd >= 0)
            close(fd);
    }
    return ok;
}

bool store_admit_user(const struct store *store, int version, uid_t user, struct failure *failure)
{
    struct stat status;

    if (fstat(store->fd, &status) == 0 &&
        (status.st_uid == user ||
         (admit_to_version(version, status.st_uid, user) &&
          (!store_holds_only_models(store) || admit(store->fd, status.st_uid, user)))))
        return true;
    return fail(failure, EX_CANTCREAT,
                "cannot let user %u read %s, as `mailvane filter` must at delivery: %s", user,
                store->path, g_strerror(errno));
}
