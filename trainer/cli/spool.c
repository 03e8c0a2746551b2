#include "trainer/cli/spool.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

void spool_init(struct spool *spool, int input)
{
    /* The buffer's pages are left untouched until a message needs them. */
    memset(spool, 0, offsetof(struct spool, buffer));
    spool->input = input;
    spool->file = -1;
}

static size_t read_input(struct spool *spool, char *bytes_r, size_t size)
{
    while (!spool->ended) {
        ssize_t length = read(spool->input, bytes_r, size);

        if (length > 0)
            return (size_t)length;
        if (length < 0 && (errno == EINTR || errno == EAGAIN)) {
            poll(&(struct pollfd){.fd = spool->input, .events = POLLIN}, 1, -1);
            continue;
        }
        spool->ended = true;
        spool->error = length < 0 ? errno : 0;
    }
    return 0;
}

static bool open_file(struct spool *spool)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "mailvane-XXXXXX", NULL);

    spool->file = g_mkstemp(path);
    return spool->file >= 0 && unlink(path) == 0;
}

/* On failure the buffer keeps its bytes, and whatever reached the file is ignored. */
static bool move_buffer_to_file(struct spool *spool)
{
    if (spool->file < 0 && !open_file(spool))
        return false;
    for (size_t done = 0; done < spool->held;) {
        ssize_t length = write(spool->file, spool->buffer + done, spool->held - done);

        if (length < 0)
            return false;
        done += (size_t)length;
    }
    spool->filed += (off_t)spool->held;
    spool->held = 0;
    return true;
}

bool spool_take(struct spool *spool, const char **bytes_r, size_t *length_r,
                struct failure *failure)
{
    if (spool->held == SPOOL_MEMORY && !move_buffer_to_file(spool))
        return fail(failure, EX_IOERR, "cannot write a temporary file in %s: %s", g_get_tmp_dir(),
                    g_strerror(errno));
    *bytes_r = spool->buffer + spool->held;
    *length_r = 0;
    while (*length_r < SPOOL_STEP && !spool->ended)
        *length_r +=
            read_input(spool, spool->buffer + spool->held + *length_r, SPOOL_STEP - *length_r);
    spool->held += *length_r;
    return true;
}

static size_t replay_file(struct spool *spool, char *bytes_r, size_t size)
{
    size_t wanted = MIN(size, (size_t)(spool->filed - spool->replayed));
    ssize_t length = pread(spool->file, bytes_r, wanted, spool->replayed);

    if (length > 0)
        return (size_t)length;
    spool->error = length < 0 ? errno : EIO;
    return 0;
}

size_t spool_replay(struct spool *spool, char *bytes_r, size_t size)
{
    size_t length;

    if (spool->replayed < spool->filed) {
        length = replay_file(spool, bytes_r, size);
    } else {
        size_t start = (size_t)(spool->replayed - spool->filed);

        if (start == spool->held)
            return read_input(spool, bytes_r, size);
        length = MIN(size, spool->held - start);
        memcpy(bytes_r, spool->buffer + start, length);
    }
    spool->replayed += (off_t)length;
    return length;
}

void spool_close(struct spool *spool)
{
    if (spool->file >= 0)
        close(spool->file);
    spool->file = -1;
}
