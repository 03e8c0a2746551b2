#include "milter/batch.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

/* One callback and its reply never change thread. */
static _Thread_local struct {
    bool gathering;
    size_t length;
    char bytes[1024];
} batch;

void batch_begin(void)
{
    batch.gathering = true;
}

void batch_end(void)
{
    batch.gathering = false;
}

void batch_discard(void)
{
    batch.length = 0;
}

static bool flush(int fd)
{
    const char *next = batch.bytes;
    const char *end = next + batch.length;

    batch.length = 0;
    while (next < end) {
        ssize_t written = write(fd, next, end - next);

        if (written > 0)
            next += written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

ssize_t batch_write(int fd, const struct iovec *parts, int count)
{
    size_t total = 0;

    for (int i = 0; i < count; i++)
        total += parts[i].iov_len;
    if (total > sizeof(batch.bytes) - batch.length && !flush(fd))
        return -1;
    if (total > sizeof(batch.bytes))
        return pwritev2(fd, parts, count, -1, 0); /* the true writev() */
    for (int i = 0; i < count; i++) {
        memcpy(batch.bytes + batch.length, parts[i].iov_base, parts[i].iov_len);
        batch.length += parts[i].iov_len;
    }
    return batch.gathering || flush(fd) ? (ssize_t)total : -1;
}
