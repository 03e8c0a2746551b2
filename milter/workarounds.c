/* Defined in the program, the C library's functions here are the ones that libmilter calls. */
#undef _FORTIFY_SOURCE /* or syslog() would be an inline function */

#include "milter/workarounds.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <syslog.h>
#include <unistd.h>

#include "milter/errand.h"
#include "milter/log.h"
#include "milter/metrics.h"

enum {
    WATCH_MICROSECONDS = 200 * 1000,
    WAKE_LIMIT = 1024, /* connections in one round */
    SPARE_DESCRIPTORS = 64,
    RETRY_MICROSECONDS = 20 * 1000,
    COMPLAINT_SECONDS = 10,
    BATCH_SIZE = 16 * 1024, /* an idle socket takes this much at once */
};

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static int connections; /* an epoll set of all that libmilter has open */
static const union socket_address *our_address;
static socklen_t our_address_length;

/*
 * libmilter hands several connections to one idle worker. Should that worker then have to wait, as
 * it does for the rest of a packet that Postfix has flushed half of, the others wait with it. A new
 * connection is the one thing that starts a new worker, so make one for each that has unread input.
 */
static void *wake_workers(void *unused)
{
    for (;;) {
        struct epoll_event events[WAKE_LIMIT];

        g_usleep(WATCH_MICROSECONDS);
        for (int unread = epoll_wait(connections, events, WAKE_LIMIT, 0); unread > 0; unread--)
            endpoint_probe(our_address, our_address_length);
    }
    return unused;
}

bool workarounds_start(const union socket_address *address, socklen_t length,
                       struct failure *failure)
{
    our_address = address;
    our_address_length = length;
    connections = epoll_create1(EPOLL_CLOEXEC);
    if (connections < 0)
        return fail(failure, EX_OSERR, "cannot watch connections: %s", strerror(errno));
    return thread_start(wake_workers, NULL, failure);
}

static void complain_of_shortage(int error)
{
    static gint64 next_time;

    metrics_count(EVENT_PROTOCOL_ERROR, 1);
    if (g_get_monotonic_time() < next_time)
        return;
    next_time = g_get_monotonic_time() + COMPLAINT_SECONDS * G_TIME_SPAN_SECOND;
    log_warning("out of file descriptors or memory (%s): new sessions get the MTA's default action",
                strerror(error));
}

/* The kernel hands out the lowest free descriptor, so a high one means that few are left. */
static bool is_among_the_last(int fd)
{
    struct rlimit files;

    return getrlimit(RLIMIT_NOFILE, &files) == 0 &&
           (rlim_t)fd >= files.rlim_cur - MIN(files.rlim_cur / 8, SPARE_DESCRIPTORS);
}

/*
 * Out of descriptors, libmilter spins in silence while the MTA waits. So hang up on connections
 * before that, which also keeps some descriptors for the models and for wake_workers().
 */
int accept(int listener, struct sockaddr *address, socklen_t *length)
{
    const int on = 1;
    int fd = accept4(listener, address, length, SOCK_CLOEXEC);
    int error = errno;

    if (fd < 0) {
        if (error == EMFILE || error == ENFILE || error == ENOBUFS || error == ENOMEM) {
            complain_of_shortage(error);
            g_usleep(RETRY_MICROSECONDS);
        }
        errno = error;
        return fd;
    }
    if (is_among_the_last(fd)) {
        complain_of_shortage(EMFILE);
        shutdown(fd, SHUT_RDWR);
    }
    epoll_ctl(connections, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN});
    /* libmilter writes each edit by itself, and Nagle's algorithm would hold the second 40 ms. */
    if (our_address->any.sa_family != AF_UNIX)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    return fd;
}

struct edit_batch {
    int fd;
    size_t length; /* may pass the size, and then the bytes are of no use */
    char bytes[BATCH_SIZE];
};

static _Thread_local struct edit_batch *open_batch;

/* Postfix acts on each edit as it comes, and half of a route would leave mail with no recipient. */
ssize_t writev(int fd, const struct iovec *parts, int count)
{
    size_t start;

    if (open_batch == NULL)
        return pwritev2(fd, parts, count, -1, 0); /* the true writev() */
    open_batch->fd = fd;
    start = open_batch->length;
    for (int i = 0; i < count; i++) {
        if (open_batch->length + parts[i].iov_len <= BATCH_SIZE)
            memcpy(open_batch->bytes + open_batch->length, parts[i].iov_base, parts[i].iov_len);
        open_batch->length += parts[i].iov_len;
    }
    return (ssize_t)(open_batch->length - start);
}

bool workarounds_send_together(bool (*make_edits)(SMFICTX *, const void *), SMFICTX *context,
                               const void *data)
{
    struct edit_batch batch = {.fd = -1};
    bool made;

    open_batch = &batch;
    made = make_edits(context, data);
    open_batch = NULL;
    return made && batch.length <= BATCH_SIZE &&
           (batch.length == 0 ||
            write(batch.fd, batch.bytes, batch.length) == (ssize_t)batch.length);
}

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
