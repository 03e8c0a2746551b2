#include "trainer/archive/input.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Large enough to make system calls rare; small enough that malloc() does not map it. */
    WINDOW_SIZE = 96 * 1024,
    CR_FRONT = 4096,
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

static size_t read_utf8(struct input *input, char *bytes_r, size_t size)
{
    struct utf16_input *utf16 = input->context;
    struct input *outer = utf16->outer;
    char *out = bytes_r;
    size_t length;

    do {
        UErrorCode error = U_ZERO_ERROR;

        length = input_fill(outer, 1);
        const char *at = outer->data;
        ucnv_convertEx(utf16->to, utf16->from, &out, bytes_r + size, &at, at + length, utf16->pivot,
                       &utf16->pivot_start, &utf16->pivot_end,
                       utf16->pivot + G_N_ELEMENTS(utf16->pivot), false, (UBool)(length == 0),
                       &error);
        input_skip(outer, (size_t)(at - outer->data));
    } while (out == bytes_r && length > 0);
    if (out == bytes_r && outer->error != NULL)
        return input_fail(input, outer->error);
    return (size_t)(out - bytes_r);
}

bool input_open_utf16(struct utf16_input *utf16, struct input *outer)
{
    UErrorCode error = U_ZERO_ERROR;

    if (input_fill(outer, 2) < 2 ||
        (memcmp(outer->data, "\xff\xfe", 2) != 0 && memcmp(outer->data, "\xfe\xff", 2) != 0))
        return false;
    utf16->outer = outer;
    utf16->from = ucnv_open("UTF-16", &error);
    utf16->to = ucnv_open("UTF-8", &error);
    if (U_FAILURE(error))
        g_error("out of memory");
    utf16->pivot_start = utf16->pivot_end = utf16->pivot;
    input_init(&utf16->utf8, read_utf8, utf16);
    return true;
}

void input_close_utf16(struct utf16_input *utf16)
{
    ucnv_close(utf16->from);
    ucnv_close(utf16->to);
    input_clear(&utf16->utf8);
}

static bool is_lone_cr(const char *at, const char *end)
{
    return *at == '\r' && (at + 1 == end || at[1] != '\n');
}

static size_t read_cr_lines(struct input *input, char *bytes_r, size_t size)
{
    struct input *outer = input->context;
    size_t available = input_fill(outer, 2);
    /* The last byte waits until it is known what follows it. */
    size_t length = MIN(size, available - (available > 1));

    if (length == 0 && outer->error != NULL)
        return input_fail(input, outer->error);
    for (size_t i = 0; i < length; i++)
        bytes_r[i] =
            (char)(is_lone_cr(outer->data + i, outer->data + available) ? '\n' : outer->data[i]);
    input_skip(outer, length);
    return length;
}

/* Only the headers are judged, since a CR in the body of delivered mail is read as a space. */
bool input_open_cr_lines(struct input *lines, struct input *outer)
{
    size_t length = input_fill(outer, CR_FRONT);
    const char *end = outer->data + MIN(length, CR_FRONT);
    size_t lone = 0;
    size_t whole = 0;

    if (memchr(outer->data, '\r', end - outer->data) == NULL)
        return false;
    for (const char *at = outer->data; at < end; at++) {
        lone += is_lone_cr(at, end);
        whole += *at == '\n';
        if (*at == '\n' && end - at > 2 && at[1 + (at[1] == '\r')] == '\n')
            break;
    }
    if (lone <= 2 * whole)
        return false;
    input_init(lines, read_cr_lines, outer);
    return true;
}
