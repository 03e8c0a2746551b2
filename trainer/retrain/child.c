/* On the pipe: items, each after its length; a length of 0; a struct failure; the result. */
#include "trainer/retrain/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ITEM_LIMIT = 16 << 20,
    ITEM_TIME = G_USEC_PER_SEC / 10,
    WAIT_STEP = G_USEC_PER_SEC,
    ENDLESS_PATIENCE = 0,
};

static _Noreturn void run_job(child_job *job, void *context, FILE *parent)
{
    static const uint32_t no_more_items;
    struct failure failure = {0};
    json_t *result = job(context, parent, &failure);

    fflush(stdout);
    fwrite(&no_more_items, sizeof(no_more_items), 1, parent);
    fwrite(&failure, sizeof(failure), 1, parent);
    if (result != NULL)
        json_dumpf(result, parent, JSON_COMPACT);
    /* Only its exit closes the pipe, so a parent that has read to the end can wait for it. */
    _exit(fflush(parent) == 0 ? EX_OK : EX_IOERR);
}

static bool patience_is_spent(const struct child *child)
{
    return child->full_patience != ENDLESS_PATIENCE && child->patience <= 0;
}

/* In steps, so that the time for which the parent itself is suspended counts as one at most. */
static ssize_t read_patiently(void *cookie, char *buffer, size_t size)
{
    struct child *child = cookie;
    struct pollfd watched = {.fd = child->fd, .events = POLLIN};

    while (!patience_is_spent(child)) {
        gint64 start = g_get_monotonic_time();
        int ready = poll(&watched, 1, WAIT_STEP / 1000);
        gint64 waited = g_get_monotonic_time() - start;

        child->patience -= MIN(waited, WAIT_STEP);
        if (ready > 0)
            return read(child->fd, buffer, size);
    }
    return -1;
}

bool child_start(struct child *child_r, child_job *job, void *context, unsigned patience,
                 struct failure *failure)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(failure, EX_OSERR, "cannot make a pipe: %s", g_strerror(errno));
    fflush(stdout);

    pid_t pid = fork();

    if (pid == 0) {
        close(ends[0]);
        /*
         * A parent that has changed user may not signal it. But the kernel hangs up on a stopped
         * process group when its parent exits.
         */
        if (patience != ENDLESS_PATIENCE)
            setpgid(0, 0);
        run_job(job, context, fdopen(ends[1], "w"));
    }
    close(ends[1]);
    *child_r = (struct child){.pid = pid, .fd = ends[0]};
    child_r->patience = child_r->full_patience = (gint64)patience * G_USEC_PER_SEC;
    if (pid > 0)
        child_r->pipe = fopencookie(child_r, "r", (cookie_io_functions_t){.read = read_patiently});
    if (child_r->pipe != NULL)
        return true;
    close(ends[0]);
    return fail(failure, EX_OSERR, "cannot start a process: %s", g_strerror(errno));
}

json_t *child_run(child_job *job, void *context, struct failure *failure)
{
    struct child child = {0};

    if (!child_start(&child, job, context, ENDLESS_PATIENCE, failure))
        return NULL;
    return child_finish(&child, failure);
}

void child_send(FILE *parent, GVariant *item)
{
    uint32_t length = (uint32_t)g_variant_get_size(item);

    if (fwrite(&length, sizeof(length), 1, parent) != 1 ||
        fwrite(g_variant_get_data(item), length, 1, parent) != 1)
        _exit(EX_IOERR);
    g_variant_unref(item);
}

GVariant *child_receive(struct child *child, const GVariantType *type)
{
    uint32_t length = 0;

    if (fread(&length, sizeof(length), 1, child->pipe) != 1 || length > ITEM_LIMIT)
        return NULL;
    child->items_ended = length == 0;

    void *bytes = g_malloc(length);

    if (length == 0 || fread(bytes, length, 1, child->pipe) != 1) {
        g_free(bytes);
        return NULL;
    }
    child->patience = MIN(child->patience + ITEM_TIME, child->full_patience);
    return g_variant_ref_sink(g_variant_new_from_data(type, bytes, length, false, g_free, bytes));
}

static int reap(struct child *child)
{
    bool exiting = feof(child->pipe);
    int status = 0;

    fclose(g_steal_pointer(&child->pipe));
    close(child->fd);
    waitpid(child->pid, &status, exiting ? 0 : WNOHANG);
    return status;
}

json_t *child_finish(struct child *child, struct failure *failure)
{
    struct failure reported = {0};
    uint32_t end = 0;
    bool ended = (child->items_ended || fread(&end, sizeof(end), 1, child->pipe) == 1) &&
                 end == 0 && fread(&reported, sizeof(reported), 1, child->pipe) == 1;
    json_t *result = ended ? json_loadf(child->pipe, 0, NULL) : NULL;
    int status = reap(child);

    if (result != NULL)
        return result;
    if (ended && reported.status >= EX__BASE && reported.status <= EX__MAX)
        fail(failure, reported.status, "%.*s", (int)sizeof(reported.text) - 1, reported.text);
    else if (patience_is_spent(child))
        fail(failure, EX_TEMPFAIL, "gave up waiting for process %d, which is stopped or stuck",
             (int)child->pid);
    else
        fail(failure, EX_SOFTWARE, "a training process ended early: %s",
             WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it gave no result");
    return NULL;
}

void child_abandon(struct child *child)
{
    if (child->pipe != NULL)
        reap(child);
}
