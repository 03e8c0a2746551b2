#include "trainer/cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PRIVATE_MODE = 0600
};

static bool is_stream(const struct stat *status)
{
    return S_ISFIFO(status->st_mode) || S_ISCHR(status->st_mode);
}

/* As /dev/stdout is, when the shell has sent it to a file. */
static bool is_standard_output(const struct stat *status)
{
    struct stat output;

    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == status->st_dev &&
           output.st_ino == status->st_ino;
}

static bool is_ours(int fd, const char *path, const struct output_format *format)
{
    size_t length = strlen(format->signature);
    g_autofree char *front = g_malloc0(length + 1);
    struct stat status;

    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return false;
    if (status.st_size == 0)
        return g_str_has_suffix(path, format->suffix);
    return pread(fd, front, length, 0) > 0 && strcmp(front, format->signature) == 0;
}

static bool fail_to_create(const char *path, struct failure *failure)
{
    return fail(failure, EX_CANTCREAT, "cannot create %s: %s", path, g_strerror(errno));
}

/* The file that is judged is the one that stays open, whatever happens to its name. Or -1. */
static int open_ours(const char *path, const struct output_format *format, struct failure *failure)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY);

    if (fd < 0) {
        fail_to_create(path, failure);
        return -1;
    }
    if (is_ours(fd, path, format))
        return fd;
    close(fd);
    fail(failure, EX_CANTCREAT,
         "%s exists and is not a report that this user wrote; name another file", path);
    return -1;
}

bool output_file_check(const char *path, const struct output_format *format,
                       struct failure *failure)
{
    struct stat status;

    if (stat(path, &status) != 0 || is_stream(&status) || is_standard_output(&status))
        return true;
    int fd = open_ours(path, format, failure);

    return fd >= 0 && close(fd) == 0;
}

/* Returns -1 on failure. */
static int open_emptied(const char *path, const struct output_format *format,
                        struct failure *failure)
{
    struct stat status;
    int fd;

    if (stat(path, &status) != 0) {
        fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
    } else if (is_standard_output(&status)) {
        fflush(stdout);
        fd = dup(STDOUT_FILENO);
    } else if (is_stream(&status)) {
        fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        /* In a shared folder, someone may have put a link there since. */
        if (fd >= 0 && (fstat(fd, &status) != 0 || !is_stream(&status))) {
            close(fd);
            errno = EEXIST;
            fd = -1;
        }
    } else if ((fd = open_ours(path, format, failure)) < 0) {
        return -1;
    } else if (fchmod(fd, PRIVATE_MODE) != 0 || ftruncate(fd, 0) != 0) {
        close(fd);
        fd = -1;
    }
    if (fd < 0)
        fail_to_create(path, failure);
    return fd;
}

bool output_file_write(const char *path, const struct output_format *format, const GString *text,
                       struct failure *failure)
{
    int fd = open_emptied(path, format, failure);

    if (fd < 0)
        return false;
    FILE *file = fdopen(fd, "w");

    if (file == NULL) {
        close(fd);
        return fail_no_memory(failure);
    }
    bool written = fwrite(text->str, 1, text->len, file) == text->len;

    return (fclose(file) == 0 && written) ||
           fail(failure, EX_IOERR, "cannot write %s: %s", path, g_strerror(errno));
}
