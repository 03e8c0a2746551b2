#include "trainer/archive/input.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Large enough to make system calls rare; small enough that malloc() does not map it. */
    WINDOW_SIZE = 96 * 1024
};

void input_init(struct input *input, input_source *source, void *context)
{
    *input = (struct input){.source = source, .context = context, .fd = -1, .size = -1};
    input->capacity = WINDOW_SIZE;
    input->data = input->buffer = g_malloc(input->capacity);
}

static size_t read_file(struct input *input, char *bytes_r, size_t size)
{
    off_t position = (off_t)(input->offset + input->length);
    ssize_t got;

    if (input->size >= 0 && position >= input->size)
        return 0;
    do {
        got = input->size >= 0 ? pread(input->fd, bytes_r, size, position)
                               : read(input->fd, bytes_r, size);
    } while (got < 0 && errno == EINTR);
    return got >= 0 ? (size_t)got : input_fail(input, strerror(errno));
}

void input_init_file(struct input *input, int fd, const struct stat *status)
{
    input_init(input, read_file, NULL);
    input->fd = fd;
    if (status != NULL && S_ISREG(status->st_mode))
        input->size = status->st_size;
}

/* With a buffer of twice what is wanted, no more is ever moved than was skipped. */
static void make_room(struct input *input, size_t wanted)
{
    size_t start = (size_t)(input->data - input->buffer);

    if (input->capacity < 2 * wanted) {
        input->capacity = 2 * wanted;
        input->buffer = g_realloc(input->buffer, input->capacity);
    }
    if (start >= input->length) {
        memcpy(input->buffer, input->buffer + start, input->length);
        start = 0;
    }
    input->data = input->buffer + start;
}

size_t input_fill(struct input *input, size_t wanted)
{
    if (input->length >= wanted || input->ended)
        return input->length;
    make_room(input, wanted);
    while (input->length < wanted && !input->ended) {
        size_t used = (size_t)(input->data - input->buffer) + input->length;
        size_t got = input->source(input, input->buffer + used, input->capacity - used);

        input->length += got;
        input->ended = got == 0;
    }
    return input->length;
}

void input_skip_all(struct input *input)
{
    while (input_fill(input, 1) > 0)
        input_skip(input, input->length);
}

size_t input_fail(struct input *input, const char *error)
{
    if (input->error == NULL)
        input->error = g_strdup(error);
    return 0;
}

void input_clear(struct input *input)
{
    g_clear_pointer(&input->buffer, g_free);
    g_clear_pointer(&input->error, g_free);
}
