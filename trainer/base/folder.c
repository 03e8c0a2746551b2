#include "trainer/base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_LIMIT = 16 << 20
};

int folder_open(int folder, const char *name)
{
    return openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp((*(struct folder_entry *const *)a)->name,
                  (*(struct folder_entry *const *)b)->name);
}

static struct folder_entry *entry_new(int folder, const struct dirent *found)
{
    size_t size = strlen(found->d_name) + 1;
    struct folder_entry *entry = g_malloc(sizeof(*entry) + size);
    struct stat status;

    memcpy(entry->name, found->d_name, size);
    entry->type = found->d_type;
    if (entry->type == DT_UNKNOWN)
        entry->type = fstatat(folder, entry->name, &status, AT_SYMLINK_NOFOLLOW) == 0
                          ? IFTODT(status.st_mode)
                          : DT_REG;
    return entry;
}

/* Opening "." also shows that the folder can be searched. */
GPtrArray *folder_list(int folder)
{
    int copy = folder_open(folder, ".");
    DIR *stream = copy >= 0 ? fdopendir(copy) : NULL;
    GPtrArray *entries;
    const struct dirent *found;
    int error;

    if (stream == NULL)
        return NULL;
    entries = g_ptr_array_new_with_free_func(g_free);
    while (errno = 0, (found = readdir(stream)) != NULL) {
        if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0)
            g_ptr_array_add(entries, entry_new(folder, found));
    }
    error = errno;
    closedir(stream);
    g_ptr_array_sort(entries, compare_entries);
    if (error != 0)
        g_clear_pointer(&entries, g_ptr_array_unref);
    errno = error;
    return entries;
}

bool folder_has(int folder, const char *name)
{
    struct stat status;

    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

GBytes *folder_read_bytes(int folder, const char *name, size_t limit)
{
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    char *text = NULL;

    if (fd < 0)
        return NULL;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= (off_t)limit) {
        text = g_malloc0((size_t)status.st_size + 1);
        if (read(fd, text, (size_t)status.st_size) != status.st_size)
            g_clear_pointer(&text, g_free);
    }
    close(fd);
    return text != NULL ? g_bytes_new_take(text, (size_t)status.st_size) : NULL;
}

char *folder_read(int folder, const char *name)
{
    g_autoptr(GBytes) bytes = folder_read_bytes(folder, name, READ_LIMIT);

    if (bytes == NULL)
        return NULL;
    return g_bytes_get_size(bytes) > 0
               ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
               : g_strdup("");
}

static bool write_all(int fd, const char *bytes, size_t size)
{
    for (ssize_t written; size > 0; bytes += written, size -= (size_t)written) {
        if ((written = write(fd, bytes, size)) < 0)
            return false;
    }
    return true;
}

int folder_write(int folder, const char *name, const void *bytes, size_t size)
{
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0 || (write_all(fd, bytes, size) && fchmod(fd, 0640) == 0 && fsync(fd) == 0))
        return fd;

    int error = errno;

    close(fd);
    errno = error;
    return -1;
}

bool folder_enter(int folder, int *origin_r)
{
    *origin_r = open(".", O_PATH | O_CLOEXEC);
    return fchdir(folder) == 0;
}

/* A process that may not return there has no use for it either. */
void folder_leave(int origin)
{
    if (origin >= 0) {
        (void)!fchdir(origin);
        close(origin);
    }
}

void folder_remove(int folder, const char *name)
{
    int inner = folder_open(folder, name);
    g_autoptr(GPtrArray) entries = folder_list(inner);

    for (size_t i = 0; entries != NULL && i < entries->len; i++)
        unlinkat(inner, folder_name(entries, i), 0);
    if (inner >= 0)
        close(inner);
    unlinkat(folder, name, inner >= 0 ? AT_REMOVEDIR : 0);
}
