/* Compressed files, and packs: tar and zip. The only user of libarchive. */
#ifndef TRAINER_ARCHIVE_UNPACK_H
#define TRAINER_ARCHIVE_UNPACK_H

#include "trainer/archive/input.h"

/* A file is a bomb once it has given more than the allowance plus the ratio times what was read. */
enum {
    EXPANSION_ALLOWANCE = 32 * 1024 * 1024,
    EXPANSION_RATIO_LIMIT = 200,
};

/* Shared by all the layers of one file. */
struct expansion {
    const struct input *file;
    uint64_t bytes;
    bool exceeded;
};

enum wrapping {
    WRAPPING_NONE,
    WRAPPING_COMPRESSED,
    WRAPPING_PACK,
};

struct pack_member {
    const char *path; /* lasts until the next member */
    mode_t type;      /* S_IFREG, S_IFDIR, S_IFLNK (for a hard link too), ... */
};

struct unpacker;

/* Judges by the first bytes, and skips none. */
enum wrapping unpack_wrapping(struct input *input);

/* `outer` must be wrapped, and it and `expansion` must outlast the unpacker. */
struct unpacker *unpacker_new(struct input *outer, struct expansion *expansion);

/* Moves to the next member; a compressed file has one. False at the end or on an error. */
bool unpacker_next(struct unpacker *unpacker, struct pack_member *member_r);

/* The current member's bytes. Its error, which is never cleared, is also the unpacker's. */
struct input *unpacker_input(struct unpacker *unpacker);

void unpacker_free(struct unpacker **unpacker);

#endif
