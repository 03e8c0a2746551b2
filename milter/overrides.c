/*
 * Three habits of libmilter that it has no setting for. Defined in the program, these functions
 * take the place of the C library's when libmilter calls them.
 */
#undef _FORTIFY_SOURCE /* or syslog() would be an inline function */

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <syslog.h>
#include <unistd.h>

#include "milter/batch.h"
#include "milter/log.h"
#include "milter/metrics.h"

/*
 * libmilter has a thread wait for SIGHUP, SIGINT and SIGTERM, and on any of them abandons the mail
 * in flight. That thread now waits for ever, which leaves the signals to server.c's sigtimedwait().
 */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int sigwait(const sigset_t *signals, int *signal_r)
{
    (void)signals;
    (void)signal_r;
    for (;;)
        pause();
}

/* libmilter sends every edit with a system call of its own. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t writev(int fd, const struct iovec *parts, int count)
{
    return batch_write(fd, parts, count);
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

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void syslog(int priority, const char *format, ...)
{
    va_list args;

    (void)priority;
    va_start(args, format);
    report(format, args);
    va_end(args);
}

/* What syslog() becomes in a fortified build of libmilter. */
void __syslog_chk(int priority, int flag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void __syslog_chk(int priority, int flag, const char *format, ...)
{
    va_list args;

    (void)priority;
    (void)flag;
    va_start(args, format);
    report(format, args);
    va_end(args);
}
