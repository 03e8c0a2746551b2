/*
 * Tells whether anyone has filed, moved or removed mail since an earlier listing, opening no
 * message but those that are new in the inbox. Mail that has only arrived, or been read or flagged,
 * does not count.
 */
#ifndef TRAINER_ARCHIVE_LISTING_H
#define TRAINER_ARCHIVE_LISTING_H

#include <glib.h>
#include <stdint.h>

#include "trainer/archive/place.h"

/* It holds no pointers, and those of several listings add up. */
struct listing_counts {
    uint64_t files;
    uint64_t known;    /* the earlier listing had them in the same folder: if not all, some left */
    uint64_t filed;    /* signs that someone put mail in a folder */
    uint64_t in_topic; /* files outside the inbox */
};

struct listing;

/* `earlier` holds the keys of any number of listings, and is copied. */
struct listing *listing_new(const void *earlier, size_t size);

/* Each open folder, and then the files in it. `name` is "" for the open file `folder` itself. */
void listing_add_folder(struct listing *listing, const struct place *place, const char *path,
                        int folder);
void listing_add_file(struct listing *listing, const struct place *place, const char *path,
                      int folder, const char *name);

/* Frees the listing. Returns its keys, which are 64-bit hashes, for the caller to unref. */
GArray *listing_finish(struct listing **listing, struct listing_counts *counts_r);

#endif
