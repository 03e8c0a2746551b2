/* A file saved in UTF-16, as Windows programs do, read as UTF-8. */
#ifndef TRAINER_ARCHIVE_WIDE_H
#define TRAINER_ARCHIVE_WIDE_H

#include <unicode/ucnv.h>

#include "trainer/archive/input.h"

struct wide {
    struct input narrow; /* what to read */
    struct input *outer;
    UConverter *from;
    UConverter *to;
    UChar pivot[1024];
    UChar *pivot_start;
    UChar *pivot_end;
};

/* False, with nothing skipped, unless `outer` begins with UTF-16's byte order mark. */
bool wide_open(struct wide *wide, struct input *outer);
void wide_close(struct wide *wide);

#endif
