/*
 * A first look at the archives, for what no single message shows: which folders hold drafts or
 * the owner's sent mail whatever their names, and which labels are Gmail's.
 */
#ifndef TRAINER_ARCHIVE_PREVIEW_H
#define TRAINER_ARCHIVE_PREVIEW_H

#include <glib.h>
#include <stdbool.h>

/* The sample of a folder is its first messages, and then one in every so many. */
enum {
    PREVIEW_FIRST = 100,
    PREVIEW_FIRST_MIXED = 5000, /* where a header names the categories */
    PREVIEW_STRIDE = 16,
};

/* The headers are raw, and empty if missing. */
struct previewed_mail {
    const char *folder;
    bool in_inbox;
    bool draft;
    const char *from;
    const char *to;
    const char *cc;
};

struct preview;

struct preview *preview_new(void);
/* Whether the folder's next message belongs to the sample. */
bool preview_wants(struct preview *preview, const char *folder, bool mixed);
void preview_add(struct preview *preview, const struct previewed_mail *mail);
void preview_add_labels(struct preview *preview, const GPtrArray *labels);

/* Frees the preview, and returns the `non_topics` of struct place_rules for the caller to unref. */
GHashTable *preview_finish(struct preview **preview);

#endif
