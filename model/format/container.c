#include "model/format/container.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h> /* the same checksum, on the widest vectors that the CPU has */
#endif

_Static_assert(sizeof(struct file_header) % FILE_ALIGNMENT == 0, "sections must stay aligned");

const char *file_name(enum file_kind kind)
{
    static const char *const names[FILE_KINDS] = {
        [FILE_VOCABULARY] = "vocabulary",
        [FILE_IMCM] = "imcm",
        [FILE_SR] = "sr",
        [FILE_NB] = "nb",
        [FILE_SPELLINGS] = "spellings",
        [FILE_VECTORS] = "vectors",
        [FILE_EXEMPLARS] = "exemplars",
        [FILE_MANIFEST] = "manifest",
        [FILE_CONTEXT] = "context",
    };

    return names[kind];
}

bool file_fail_damaged(const char *folder, enum file_kind kind, const char *why,
                       struct failure *failure)
{
    return fail(failure, EX_DATAERR, "model file %s/%s is damaged (%s): retrain or roll back",
                folder, file_name(kind), why);
}

bool file_fail_contents(const char *folder, enum file_kind kind, struct failure *failure)
{
    return file_fail_damaged(folder, kind, "its contents disagree", failure);
}

static bool fail_unreadable(const char *folder, enum file_kind kind, struct failure *failure)
{
    if (errno == ENOENT)
        return file_fail_damaged(folder, kind, "it is missing", failure);
    return fail(failure, errno == EACCES ? EX_NOPERM : EX_IOERR, "cannot read model file %s/%s: %s",
                folder, file_name(kind), strerror(errno));
}

/* A file that shrinks meanwhile leaves zeros, which the checksum catches. */
static bool read_whole(int fd, char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t got = read(fd, bytes, size);

        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return false;
        if (got > 0) {
            bytes += got;
            size -= (size_t)got;
        }
    }
    return true;
}

/* A copy has its own mapping too, so that freeing a model gives its memory back at once. */
static bool load_bytes(struct model_file *file, int fd, enum model_access access)
{
    void *bytes =
        access == MODEL_MAPPED
            ? mmap(NULL, file->size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0)
            : mmap(NULL, file->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (bytes == MAP_FAILED)
        return false;
    file->bytes = bytes;
    if (access == MODEL_MAPPED)
        return true;
    (void)madvise(bytes, file->size, MADV_HUGEPAGE);
    return read_whole(fd, bytes, file->size);
}

static bool find_sections(struct model_file *file, const struct file_header *header)
{
    size_t offset = sizeof(*header);

    for (size_t i = 0; i < FILE_SECTION_LIMIT; i++) {
        uint64_t size = header->section_sizes[i];

        if (size > file->size || file_padded(size) > file->size - offset)
            return false;
        file->sections[i] = (struct section){(const char *)file->bytes + offset, size};
        offset += file_padded(size);
    }
    return offset == file->size;
}

static bool check_container(struct model_file *file, const char *folder, enum file_kind kind,
                            struct failure *failure)
{
    const struct file_header *header = file->bytes;

    if (memcmp(header->magic, FILE_MAGIC, sizeof(header->magic)) != 0 || header->kind != kind)
        return file_fail_damaged(folder, kind, "it is some other file", failure);
    if (header->version < 1 || header->version > FILE_FORMAT_VERSION)
        return fail(
            failure, EX_DATAERR,
            "model file %s/%s has format version %u, and this release reads up to version %d",
            folder, file_name(kind), header->version, FILE_FORMAT_VERSION);
    if (!find_sections(file, header))
        return file_fail_damaged(folder, kind, "truncated, or of the wrong length", failure);
    file->checksum =
        XXH3_64bits((const char *)file->bytes + FILE_SUMMED_FROM, file->size - FILE_SUMMED_FROM);
    if (file->checksum != header->checksum)
        return file_fail_damaged(folder, kind, "wrong checksum", failure);
    return true;
}

static bool load(struct model_file *file, int fd, const char *folder, enum file_kind kind,
                 enum model_access access, struct failure *failure)
{
    struct stat status;

    if (fstat(fd, &status) != 0)
        return fail_unreadable(folder, kind, failure);
    if (!S_ISREG(status.st_mode) || status.st_size > FILE_SIZE_LIMIT)
        return file_fail_damaged(folder, kind, "not a plain file of up to 2 GB", failure);
    file->size = (size_t)status.st_size;
    if (file->size < sizeof(struct file_header))
        return file_fail_damaged(folder, kind, "truncated", failure);
    if (!load_bytes(file, fd, access))
        return fail_unreadable(folder, kind, failure);
    return check_container(file, folder, kind, failure);
}

bool file_open(struct model_file *file, const char *folder, enum file_kind kind,
               enum model_access access, struct failure *failure)
{
    char path[PATH_MAX + 16];

    *file = (struct model_file){0};
    snprintf(path, sizeof(path), "%s/%s", folder, file_name(kind));
    /* Without O_NONBLOCK, a FIFO in the file's place would hang the caller. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail_unreadable(folder, kind, failure);
    bool loaded = load(file, fd, folder, kind, access, failure);
    close(fd);
    if (!loaded)
        file_close(file);
    return loaded;
}

void file_close(struct model_file *file)
{
    if (file->bytes != NULL)
        munmap(file->bytes, file->size);
    *file = (struct model_file){0};
}

bool section_split_strings(struct section section, const char **strings_r, size_t count)
{
    const char *next = section.data;
    const char *end = next + section.size;

    for (size_t i = 0; i < count; i++) {
        const char *terminator = memchr(next, '\0', (size_t)(end - next));

        if (terminator == NULL)
            return false;
        strings_r[i] = next;
        next = terminator + 1;
    }
    return next == end;
}
