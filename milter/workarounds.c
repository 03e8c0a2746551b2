/*
 * Habits of libmilter that it has no setting for. Defined in the program, these functions
 * take the place of the C library's when libmilter calls them.
 */
#undef _FORTIFY_SOURCE /* or some of these would be inline functions */
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized" /* glibc says that poll() only writes */
#endif

#include "milter/workarounds.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <syslog.h>
#include <unistd.h>

#include "milter/log.h"
#include "milter/metrics.h"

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

static int wire_poll(struct pollfd *fds, nfds_t count, int milliseconds)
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

static ssize_t wire_read(int fd, void *bytes, size_t size)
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

static ssize_t wire_writev(int fd, const struct iovec *parts, int count)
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

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/*
 * libmilter has a thread wait for SIGHUP, SIGINT and SIGTERM, and on any of them abandons the mail
 * in flight. That thread now waits for ever, which leaves the signals to main.c's sigtimedwait().
 */
int sigwait(const sigset_t *signals, int *signal_r)
{
    (void)signals;
    (void)signal_r;
    for (;;)
        pause();
}

/* libmilter does not buffer its connections. */
int poll(struct pollfd *fds, nfds_t count, int milliseconds)
{
    return wire_poll(fds, count, milliseconds);
}

ssize_t read(int fd, void *bytes, size_t size)
{
    return wire_read(fd, bytes, size);
}

ssize_t writev(int fd, const struct iovec *parts, int count)
{
    return wire_writev(fd, parts, count);
}

/*
 * libmilter reports with syslog() from the threads that serve mail, where a stuck syslog would
 * stall them. Its reports go to our log instead.
 */
__attribute__((format(printf, 1, 0))) static void report(const char *format, va_list args)
{
    char text[LOG_LINE_LIMIT];

    vsnprintf(text, sizeof(text), format, args);
    log_warning("libmilter: %s", text);
    metrics_count(EVENT_PROTOCOL_ERROR, 1);
}

void syslog(int priority, const char *format, ...)
{
    va_list args;

    (void)priority;
    va_start(args, format);
    report(format, args);
    va_end(args);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* What read() and syslog() become in a fortified build of libmilter. */
ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room);
void __syslog_chk(int priority, int flag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

ssize_t __read_chk(int fd, void *bytes, size_t size, size_t room)
{
    return wire_read(fd, bytes, MIN(size, room));
}

void __syslog_chk(int priority, int flag, const char *format, ...)
{
    va_list args;

    (void)priority;
    (void)flag;
    va_start(args, format);
    report(format, args);
    va_end(args);
}
