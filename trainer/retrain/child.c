/* From the child: items, each after its length; a length of 0; a struct failure, zero if none. */
#include "trainer/retrain/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ITEM_LIMIT = 16 << 20,
    WAIT_STEP = G_USEC_PER_SEC,
};

static _Noreturn void run_job(child_job *job, void *context, FILE *parent)
{
    struct failure failure = {0};

    if (job(context, parent, &failure))
        failure.status = EX_OK;
    fflush(NULL);
    child_send(parent, "", 0);
    fwrite(&failure, sizeof(failure), 1, parent);
    /* Only its exit closes the pipe, so a parent that has read to the end can wait for it. */
    _exit(fflush(parent) == 0 ? EX_OK : EX_IOERR);
}

static bool time_is_up(const struct child *child)
{
    return child->time_limit != NO_TIME_LIMIT &&
           child->waited >= (gint64)child->time_limit * G_USEC_PER_SEC;
}

/* In steps, so that the time for which the parent itself is suspended counts as one at most. */
static ssize_t read_patiently(void *cookie, char *buffer, size_t size)
{
    struct child *child = cookie;
    struct pollfd watched = {.fd = child->fd, .events = POLLIN};

    while (!time_is_up(child)) {
        gint64 start = g_get_monotonic_time();
        int ready = poll(&watched, 1, WAIT_STEP / 1000);
        gint64 waited = g_get_monotonic_time() - start;

        child->waited += MIN(waited, WAIT_STEP);
        if (ready > 0)
            return read(child->fd, buffer, size);
    }
    return -1;
}

bool child_start(struct child *child_r, child_job *job, void *context, unsigned time_limit,
                 struct failure *failure)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(failure, EX_OSERR, "cannot make a pipe: %s", g_strerror(errno));
    fflush(NULL);

    pid_t pid = fork();

    if (pid == 0) {
        close(ends[0]);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        run_job(job, context, fdopen(ends[1], "w"));
    }
    close(ends[1]);
    *child_r =
        (struct child){.pid = pid, .parent = getpid(), .fd = ends[0], .time_limit = time_limit};
    if (pid > 0)
        child_r->pipe = fopencookie(child_r, "r", (cookie_io_functions_t){.read = read_patiently});
    if (child_r->pipe != NULL)
        return true;
    close(ends[0]);
    return fail(failure, EX_OSERR, "cannot start a process: %s", g_strerror(errno));
}

void child_close_files(FILE *parent)
{
    close_range(STDERR_FILENO + 1, (unsigned)fileno(parent) - 1, 0);
    closefrom(fileno(parent) + 1);
}

bool child_become(const struct account *account, struct failure *failure)
{
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);

    if (fd >= 0) {
        dprintf(fd, "1000");
        close(fd);
    }
    /* A change of user clears the parent's death signal. */
    return account_become(account, failure) && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0;
}

void child_send(FILE *parent, const void *item, size_t size)
{
    uint32_t length = (uint32_t)size;

    if (fwrite(&length, sizeof(length), 1, parent) != 1 || fwrite(item, 1, size, parent) != size)
        _exit(EX_IOERR);
}

GBytes *child_receive(struct child *child)
{
    uint32_t length = 0;

    if (child->items_ended || fread(&length, sizeof(length), 1, child->pipe) != 1 ||
        length > ITEM_LIMIT)
        return NULL;
    child->items_ended = length == 0;

    g_autofree void *bytes = g_malloc(length);

    if (length == 0 || fread(bytes, length, 1, child->pipe) != 1)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), length);
}

bool child_receive_struct(struct child *child, void *item_r, size_t size)
{
    g_autoptr(GBytes) item = child_receive(child);

    return item != NULL && g_bytes_get_size(item) == size &&
           memcpy(item_r, g_bytes_get_data(item, NULL), size) != NULL;
}

void child_ask(FILE *parent, const void *item, size_t size, void *answer_r, size_t answer_size)
{
    child_send(parent, item, size);
    if (fflush(parent) != 0 ||
        recv(fileno(parent), answer_r, answer_size, MSG_WAITALL) != (ssize_t)answer_size)
        _exit(EX_IOERR);
}

void child_answer(struct child *child, const void *answer, size_t size)
{
    send(child->fd, answer, size, MSG_NOSIGNAL);
}

static int reap(struct child *child)
{
    bool exiting = feof(child->pipe);
    int status = 0;

    fclose(g_steal_pointer(&child->pipe));
    close(child->fd);
    if (getpid() != child->parent)
        return status;
    if (!exiting)
        kill(child->pid, SIGKILL);
    waitpid(child->pid, &status, 0);
    return status;
}

bool child_finish(struct child *child, struct failure *failure)
{
    g_autoptr(GBytes) unexpected = child_receive(child);
    struct failure reported = {0};
    bool ended = child->items_ended && fread(&reported, sizeof(reported), 1, child->pipe) == 1 &&
                 fgetc(child->pipe) == EOF;
    int status = reap(child);

    if (ended && reported.status == EX_OK)
        return true;
    if (ended && reported.status >= EX__BASE && reported.status <= EX__MAX)
        fail(failure, reported.status, "%.*s", (int)sizeof(reported.text) - 1, reported.text);
    else if (time_is_up(child))
        fail(failure, EX_TEMPFAIL, "gave up after %u seconds (training.time_limit)",
             child->time_limit);
    else
        fail(failure, EX_SOFTWARE, "a training process ended early: %s",
             WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it gave no result");
    return false;
}

void child_abandon(struct child *child)
{
    if (child->pipe != NULL)
        reap(child);
}
