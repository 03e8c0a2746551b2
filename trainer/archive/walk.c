#include "trainer/archive/walk.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "trainer/archive/stored_file.h"
#include "trainer/base/folder.h"
#include "trainer/base/links.h"
#include "trainer/store/store.h"

struct open_folder {
    struct scan *scan;
    const struct place *place;
    const struct boundary *boundary;
    int fd;
    enum store_sign sign;
    GHashTable *vanished; /* in cur/ and new/: the Maildir's messages that have been renamed */
};

static bool walk(struct open_folder *folder);

/* The part of a Maildir message's name that stays when its flags change. */
static char *unique_name(const char *name)
{
    const char *flags = name_maildir_flags(name);

    return g_strndup(name, flags != NULL ? (size_t)(flags - name) - strlen(":2,") : strlen(name));
}

static bool skip_path(const struct open_folder *folder, const char *reason)
{
    tally_skip_folder(folder->scan->request->tally, folder->scan->path->str, reason);
    return true;
}

static bool cannot_open_file(const struct open_folder *folder, const struct stored_file *file,
                             int error)
{
    if (error == ENOENT && folder->vanished != NULL) {
        g_hash_table_add(folder->vanished, unique_name(file->name));
        return true;
    }
    if (error == ENOENT || error == ELOOP)
        return scan_skip(folder->scan, folder->place, "gone");
    return stored_file_cannot_open(folder->scan, file, error);
}

static bool cannot_open_folder(const struct open_folder *folder, const struct place *place,
                               int error)
{
    if (place->skipped != NULL)
        return scan_skip(folder->scan, place, NULL);
    if (place->kind == PLACE_TMP)
        return true;
    if (error == ENOENT || error == ENOTDIR || error == ELOOP)
        return skip_path(folder, "it moved while it was being read");
    return scan_fail_errno(folder->scan, error);
}

/* This and visit_folder() open `name` unless `linked` is open already. They close either. */
static bool visit_file(const struct open_folder *folder, const char *name, int linked)
{
    struct stored_file file = {.folder = folder->place, .name = name};
    struct listing *listing = folder->scan->request->listing;
    struct input input;
    struct stat status;
    int fd = linked;
    bool ok;

    if (!stored_file_is_wanted(folder->scan, &file)) {
        ok = true;
    } else if (listing != NULL) {
        listing_add_file(listing, folder->place, folder->scan->path->str, folder->fd, name);
        ok = true;
    } else if ((fd < 0 && (fd = openat(folder->fd, name, OPEN_WITHOUT_WAITING | O_NOFOLLOW)) < 0) ||
               fstat(fd, &status) != 0) {
        ok = cannot_open_file(folder, &file, errno);
    } else if (!S_ISREG(status.st_mode)) {
        ok = scan_skip(folder->scan, folder->place, "special file");
    } else {
        input_init_file(&input, fd, &status);
        ok = stored_file_read(folder->scan, &file, &input);
        input_clear(&input);
    }
    if (fd >= 0)
        close(fd);
    return ok;
}

static bool visit_folder(const struct open_folder *parent, const char *name, int linked,
                         GHashTable *vanished)
{
    g_autofree char *path = g_strdup(parent->scan->path->str);
    struct boundary linked_boundary = {linked, path};
    struct place place;
    struct open_folder folder = {
        .scan = parent->scan,
        .place = &place,
        .boundary = linked >= 0 ? &linked_boundary : parent->boundary,
        .fd = linked,
    };
    bool ok;

    place_enter_folder(parent->place, name, parent->sign, &place);
    scan_note_place(parent->scan, &place);
    if (place_holds_maildir_messages(&place))
        folder.vanished = vanished;
    if (!place_is_worth_listing(&place))
        ok = place.skipped == NULL || scan_skip(parent->scan, &place, NULL);
    else if (place.depth > FOLDER_DEPTH_LIMIT)
        ok = scan_fail_too_deep(parent->scan);
    else if (linked < 0 &&
             (folder.fd =
                  openat(parent->fd, name, OPEN_WITHOUT_WAITING | O_NOFOLLOW | O_DIRECTORY)) < 0)
        ok = cannot_open_folder(parent, &place, errno);
    else
        ok = walk(&folder);
    if (folder.fd >= 0)
        close(folder.fd);
    place_clear(&place);
    return ok;
}

static bool is_same_file(int fd, const struct stat *status)
{
    struct stat own;

    return fstat(fd, &own) == 0 && own.st_dev == status->st_dev && own.st_ino == status->st_ino;
}

/* A link to a folder inside is not followed: that folder is read where it stands. */
static bool visit_link(const struct open_folder *folder, const char *name)
{
    bool top = folder->place->depth == 0 && !folder->place->given;
    int fd = top ? link_open_trusted(folder->fd, name)
                 : link_open_inside(folder->boundary, folder->scan->path->str);
    int error = errno;
    struct stored_file file = {.folder = folder->place, .name = name};
    struct stat status;

    if (fd < 0 && error == EXDEV)
        return skip_path(folder, top ? "a link to another user's files"
                                     : "a link that leads out of the archive");
    if (fd < 0 && (error == ENOENT || error == ELOOP || error == ENOTDIR))
        return skip_path(folder, "a broken link");
    if (fd < 0)
        return !stored_file_is_wanted(folder->scan, &file) ||
               stored_file_cannot_open(folder->scan, &file, error);
    if (fstat(fd, &status) != 0 || !S_ISDIR(status.st_mode))
        return visit_file(folder, name, fd);
    if (top && !is_same_file(folder->fd, &status))
        return visit_folder(folder, name, fd, NULL);
    close(fd);
    return skip_path(folder, "a link to another of the archive's folders");
}

static bool visit(const struct open_folder *folder, const struct folder_entry *entry,
                  GHashTable *vanished)
{
    size_t path_length = scan_push_path(folder->scan, entry->name);
    bool ok;

    /* A model may lie in an archive, where any text would pass for a message. */
    if (store_owns(folder->fd, entry->name))
        ok = scan_skip(folder->scan, folder->place, "model file");
    else if (entry->type == DT_REG)
        ok = visit_file(folder, entry->name, -1);
    else if (entry->type == DT_DIR)
        ok = visit_folder(folder, entry->name, -1, vanished);
    else if (entry->type == DT_LNK)
        ok = visit_link(folder, entry->name);
    else
        ok = scan_skip(folder->scan, folder->place, "special file");
    g_string_truncate(folder->scan->path, path_length);
    return ok;
}

/* A message that is read or flagged gets a new name in cur/, so look there once more. */
static bool find_renamed(const struct open_folder *maildir, GHashTable *vanished)
{
    struct open_folder cur = {.scan = maildir->scan, .boundary = maildir->boundary};
    size_t path_length = scan_push_path(cur.scan, "cur");
    g_autoptr(GPtrArray) entries = NULL;
    struct place place;
    bool ok = true;

    place_enter_folder(maildir->place, "cur", SIGN_MAILDIR, &place);
    cur.place = &place;
    cur.fd = openat(maildir->fd, "cur", OPEN_WITHOUT_WAITING | O_NOFOLLOW | O_DIRECTORY);
    if (cur.fd >= 0)
        entries = folder_list(cur.fd);
    for (size_t i = 0; ok && entries != NULL && i < entries->len; i++) {
        const struct folder_entry *entry = entries->pdata[i];
        g_autofree char *unique = unique_name(entry->name);

        if (g_hash_table_remove(vanished, unique))
            ok = visit(&cur, entry, NULL);
    }
    for (size_t left = g_hash_table_size(vanished); left > 0; left--)
        scan_skip(cur.scan, &place, "gone");
    if (cur.fd >= 0)
        close(cur.fd);
    place_clear(&place);
    g_string_truncate(cur.scan->path, path_length);
    return ok;
}

static enum store_sign sign_of(int fd, const GPtrArray *entries)
{
    enum store_sign sign = SIGN_NONE;

    for (size_t i = 0; i < entries->len; i++) {
        const struct folder_entry *entry = entries->pdata[i];

        if (entry->type != DT_DIR)
            continue;
        if (strcmp(entry->name, "cur") == 0 ||
            (strcmp(entry->name, "INBOX") == 0 && folder_has(fd, "INBOX/cur")))
            return SIGN_MAILDIR;
        if (strcmp(entry->name, ".imap") == 0)
            sign = SIGN_MBOXES;
    }
    return sign;
}

static bool walk(struct open_folder *folder)
{
    g_autoptr(GHashTable) vanished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) entries = folder_list(folder->fd);

    if (entries == NULL)
        return cannot_open_folder(folder, folder->place, errno);
    if (folder->scan->request->listing != NULL)
        listing_add_folder(folder->scan->request->listing, folder->place, folder->scan->path->str,
                           folder->fd);
    folder->sign = sign_of(folder->fd, entries);
    for (size_t i = 0; i < entries->len; i++) {
        if (!visit(folder, entries->pdata[i], vanished))
            return false;
    }
    return g_hash_table_size(vanished) == 0 || find_renamed(folder, vanished);
}

bool walk_folder(struct scan *scan, const struct place *top, int fd)
{
    g_autofree char *path = g_strdup(scan->path->str);
    struct boundary boundary = {fd, path};
    struct open_folder folder = {.scan = scan, .place = top, .boundary = &boundary, .fd = fd};

    return walk(&folder);
}
