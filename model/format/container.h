/*
 * The container that every model file uses: a header, then arrays ("sections") that each begin on
 * a cache line. The arrays are used where they lie, so their byte order is the host's, which must
 * be little-endian. docs/model-format.md lists each file's sections.
 */
#ifndef MODEL_FORMAT_CONTAINER_H
#define MODEL_FORMAT_CONTAINER_H

#include <stddef.h>
#include <stdint.h>

#include "model/base/failure.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "model files are little-endian");

#define FILE_MAGIC "MAILVANE"

enum {
    FILE_FORMAT_VERSION = 2, /* that is written; every earlier one is read too */
    FILE_ALIGNMENT = 64,
    FILE_SECTION_LIMIT = 12,
    FILE_SIZE_LIMIT = 2000 * 1000 * 1000,
};

enum model_access {
    MODEL_MAPPED, /* quickest to open */
    MODEL_COPIED, /* survives its files being overwritten or truncated */
};

enum file_kind {
    FILE_VOCABULARY,
    FILE_IMCM,
    FILE_SR,
    FILE_NB,
    FILE_SPELLINGS,
    FILE_VECTORS,
    FILE_EXEMPLARS, /* says where mail was stored, which must not change the model's id */
    FILE_MANIFEST,  /* written last, as it holds the checksums of the bound kinds */
    FILE_CONTEXT,   /* not in format 1 */
    FILE_KINDS,
};

static inline bool file_is_bound(enum file_kind kind)
{
    return kind != FILE_EXEMPLARS && kind != FILE_MANIFEST;
}

struct file_header {
    char magic[8];
    uint32_t version;
    uint32_t kind;
    uint64_t checksum; /* XXH3 of the rest of the file */
    uint64_t section_sizes[FILE_SECTION_LIMIT];
    uint64_t reserved;
};

#define FILE_SUMMED_FROM offsetof(struct file_header, section_sizes)

struct section {
    const void *data;
    size_t size;
};

#define SECTION(array, count) ((struct section){(array), (size_t)(count) * sizeof(*(array))})

struct model_file {
    void *bytes; /* NULL when not open */
    size_t size;
    uint64_t checksum;
    struct section sections[FILE_SECTION_LIMIT];
};

const char *file_name(enum file_kind kind);

/* The room that a section takes. */
static inline size_t file_padded(size_t size)
{
    return (size + FILE_ALIGNMENT - 1) / FILE_ALIGNMENT * FILE_ALIGNMENT;
}

/* Checks the container and its checksum; what the sections hold is for the caller to check. */
bool file_open(struct model_file *file, const char *folder, enum file_kind kind,
               enum model_access access, struct failure *failure);
void file_close(struct model_file *file);

bool file_fail_damaged(const char *folder, enum file_kind kind, const char *why,
                       struct failure *failure);
/* For sections that are whole, but do not fit each other or the model. */
bool file_fail_contents(const char *folder, enum file_kind kind, struct failure *failure);

/* Strings that lie end to end, each terminated. False unless there are exactly `count`. */
bool section_split_strings(struct section section, const char **strings_r, size_t count);

#endif
