/* Walks a folder on disk, in the byte order of names. */
#ifndef TRAINER_ARCHIVE_WALK_H
#define TRAINER_ARCHIVE_WALK_H

#include "trainer/archive/scan.h"

/* scan->path names the folder, which the caller closes. */
bool walk_folder(struct scan *scan, const struct place *top, int fd);

#endif
