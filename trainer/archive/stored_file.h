/* One file of an archive, on disk or in a pack: a message, a mailbox, a pack, or none of them. */
#ifndef TRAINER_ARCHIVE_STORED_FILE_H
#define TRAINER_ARCHIVE_STORED_FILE_H

#include "trainer/archive/scan.h"
#include "trainer/archive/unpack.h"

enum {
    WRAPPING_LIMIT = 5 /* layers of compression and packing */
};

struct stored_file {
    const struct place *folder;
    const char *name;
    bool is_argument; /* it was named on the command line, so it is never passed over */

    /* Set by stored_file_read() for the layers within. */
    struct expansion *expansion;
    int layers;
    bool packed;
};

/* Judges by name alone, and tallies what is not wanted. */
bool stored_file_is_wanted(struct scan *scan, const struct stored_file *file);

/* Reads a wanted file, which scan->path names. */
bool stored_file_read(struct scan *scan, const struct stored_file *file, struct input *input);

/* A mailbox that cannot be opened is a failure, and anything else is tallied. */
bool stored_file_cannot_open(struct scan *scan, const struct stored_file *file, int error);

#endif
