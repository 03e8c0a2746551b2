/*
 * Habits of libmilter that it has no setting for. Defined in the program, these functions
 * take the place of the C library's when libmilter calls them.
 */
#undef _FORTIFY_SOURCE /* or some of these would be inline functions */

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <syslog.h>
#include <unistd.h>

#include "milter/log.h"
#include "milter/metrics.h"
#include "milter/wire.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/*
 * libmilter has a thread wait for SIGHUP, SIGINT and SIGTERM, and on any of them abandons the mail
 * in flight. That thread now waits for ever, which leaves the signals to server.c's sigtimedwait().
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
