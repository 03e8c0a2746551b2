#include "milter/wire.h"

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static _Thread_local bool claimed;

static _Thread_local struct {
    int fd; /* libmilter polls a connection before each read, which tells it from other files */
    size_t next;
    size_t end;
    char bytes[4096]; /* as much as Postfix writes at once */
} input = {.fd = -1};

static _Thread_local struct {
    bool corked;
    size_t length;
    char bytes[1024];
} output;

void wire_claim_thread(void)
{
    claimed = true;
}

void wire_cork(void)
{
    output.corked = true;
}

void wire_uncork(void)
{
    output.corked = false;
}

void wire_discard(void)
{
    input.fd = -1;
    input.next = input.end = 0;
    output.length = 0;
}

static bool has_input(void)
{
    return input.next < input.end;
}

int wire_poll(struct pollfd *fds, nfds_t count, int milliseconds)
{
    const struct timespec timeout = {milliseconds / 1000, milliseconds % 1000 * 1000000L};

    if (claimed && count == 1) {
        if (!has_input())
            input.fd = fds->fd;
        fds->revents = fds->events & ((has_input() ? POLLIN : 0) | (output.corked ? POLLOUT : 0));
        if (fds->fd == input.fd && fds->revents != 0)
            return 1;
    }
    return ppoll(fds, count, milliseconds >= 0 ? &timeout : NULL, NULL);
}

static ssize_t true_read(int fd, void *bytes, size_t size)
{
    return readv(fd, &(struct iovec){bytes, size}, 1);
}

ssize_t wire_read(int fd, void *bytes, size_t size)
{
    if (fd != input.fd || (!has_input() && size >= sizeof(input.bytes)))
        return true_read(fd, bytes, size);
    if (!has_input()) {
        ssize_t got = true_read(fd, input.bytes, sizeof(input.bytes));

        if (got <= 0)
            return got;
        input.next = 0;
        input.end = got;
    }
    size = MIN(size, input.end - input.next);
    memcpy(bytes, input.bytes + input.next, size);
    input.next += size;
    return (ssize_t)size;
}

static bool flush(int fd)
{
    const char *next = output.bytes;
    const char *end = next + output.length;

    output.length = 0;
    while (next < end) {
        ssize_t written = write(fd, next, end - next);

        if (written > 0)
            next += written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

ssize_t wire_writev(int fd, const struct iovec *parts, int count)
{
    size_t total = 0;

    for (int i = 0; i < count; i++)
        total += parts[i].iov_len;
    if (total > sizeof(output.bytes) - output.length && !flush(fd))
        return -1;
    if (total > sizeof(output.bytes))
        return pwritev2(fd, parts, count, -1, 0); /* the true writev() */
    for (int i = 0; i < count; i++) {
        memcpy(output.bytes + output.length, parts[i].iov_base, parts[i].iov_len);
        output.length += parts[i].iov_len;
    }
    return output.corked || flush(fd) ? (ssize_t)total : -1;
}
