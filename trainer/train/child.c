/* On the pipe: items, each after its length; a length of 0; a struct failure; the result. */
#include "trainer/train/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ITEM_LIMIT = 16 << 20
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
    _exit(fclose(parent) == 0 ? EX_OK : EX_IOERR);
}

bool child_start(struct child *child_r, child_job *job, void *context, struct failure *failure)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(failure, EX_OSERR, "cannot make a pipe: %s", g_strerror(errno));
    fflush(stdout);

    pid_t pid = fork();

    if (pid == 0) {
        close(ends[0]);
        run_job(job, context, fdopen(ends[1], "w"));
    }
    close(ends[1]);
    *child_r = (struct child){.pid = pid, .pipe = pid < 0 ? NULL : fdopen(ends[0], "r")};
    if (child_r->pipe != NULL)
        return true;
    close(ends[0]);
    return fail(failure, EX_OSERR, "cannot start a process: %s", g_strerror(errno));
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
    return g_variant_ref_sink(g_variant_new_from_data(type, bytes, length, false, g_free, bytes));
}

static int reap(struct child *child)
{
    int status = 0;

    fclose(g_steal_pointer(&child->pipe));
    waitpid(child->pid, &status, 0);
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
