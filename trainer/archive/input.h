/* A window that slides over a stream of bytes: a file, a pipe or what a decompressor gives. */
#ifndef TRAINER_ARCHIVE_INPUT_H
#define TRAINER_ARCHIVE_INPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <unicode/ucnv.h>

struct input;

/* Gives at most `size` bytes; 0 at the end, or after input_fail(). */
typedef size_t input_source(struct input *input, char *bytes_r, size_t size);

struct input {
    const char *data; /* the window; filling may move it */
    size_t length;
    uint64_t offset; /* of the window in the stream */
    bool ended;      /* nothing follows the window */
    char *error;     /* why it ended early, or NULL */

    input_source *source;
    void *context;
    int fd;
    off_t size; /* of a regular file; otherwise -1 */
    char *buffer;
    size_t capacity;
};

void input_init(struct input *input, input_source *source, void *context);

/*
 * A regular file is read from its start, up to the size in `status`, and any number of inputs may
 * share it. With a NULL status, `fd` is read as a pipe is. The caller closes it.
 */
void input_init_file(struct input *input, int fd, const struct stat *status);

/* Reads until the window holds `wanted` bytes or the stream ends. Returns the window's length. */
size_t input_fill(struct input *input, size_t wanted);

static inline void input_skip(struct input *input, size_t length)
{
    input->data += length;
    input->length -= length;
    input->offset += length;
}

void input_skip_all(struct input *input);

/* Keeps a copy of the first error, and returns 0. */
size_t input_fail(struct input *input, const char *error);

void input_clear(struct input *input);

/* A file saved in UTF-16, as Windows programs do, read as UTF-8. */
struct utf16_input {
    struct input utf8; /* what to read */
    struct input *outer;
    UConverter *from;
    UConverter *to;
    UChar pivot[1024];
    UChar *pivot_start;
    UChar *pivot_end;
};

/* False, with nothing skipped, unless `outer` begins with UTF-16's byte order mark. */
bool input_open_utf16(struct utf16_input *utf16, struct input *outer);
void input_close_utf16(struct utf16_input *utf16);

/*
 * Opens `lines` as `outer` with an LF for each CR that stands alone, if its first lines end so, as
 * the classic Mac OS wrote them. Otherwise returns false. Close it with input_clear().
 */
bool input_open_cr_lines(struct input *lines, struct input *outer);

#endif
