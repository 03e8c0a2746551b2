/* Reads a tar or zip as the folder that it would unpack to, in the order of its members. */
#ifndef TRAINER_ARCHIVE_PACK_H
#define TRAINER_ARCHIVE_PACK_H

#include "trainer/archive/stored_file.h"

/*
 * `top` is the pattern for each member, and its folder is the pack's own place. An error in the
 * pack itself is left in the unpacker, for the caller to report.
 */
bool pack_read(struct scan *scan, const struct stored_file *top, struct unpacker *unpacker,
               bool outermost);

#endif
