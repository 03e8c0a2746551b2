#include "trainer/base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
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

static int by_name(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

GPtrArray *folder_list(int folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    struct dirent **entries = NULL;
    int count = scandirat(folder, ".", &entries, NULL, by_name);

    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            g_ptr_array_add(names, g_strdup(entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return names;
}

bool folder_has(int folder, const char *name)
{
    struct stat status;

    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

char *folder_read(int folder, const char *name)
{
    int fd = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    char *text = NULL;

    if (fd < 0)
        return NULL;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= READ_LIMIT) {
        text = g_malloc0((size_t)status.st_size + 1);
        if (read(fd, text, (size_t)status.st_size) != status.st_size)
            g_clear_pointer(&text, g_free);
    }
    close(fd);
    return text;
}

int folder_write(int folder, const char *name, const char *text)
{
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (fd < 0 || (dprintf(fd, "%s", text) >= 0 && fchmod(fd, 0640) == 0 && fsync(fd) == 0))
        return fd;

    int error = errno;

    close(fd);
    errno = error;
    return -1;
}

void folder_remove(int folder, const char *name)
{
    int inner = folder_open(folder, name);

    if (inner >= 0) {
        g_autoptr(GPtrArray) names = folder_list(inner);

        for (size_t i = 0; i < names->len; i++)
            unlinkat(inner, names->pdata[i], 0);
        close(inner);
    }
    unlinkat(folder, name, inner >= 0 ? AT_REMOVEDIR : 0);
}
