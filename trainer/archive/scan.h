/* The state of one reading, and its last stage: a message's bytes in, `struct mail` out. */
#ifndef TRAINER_ARCHIVE_SCAN_H
#define TRAINER_ARCHIVE_SCAN_H

#include "model/text/message.h"
#include "trainer/archive/archive.h"
#include "trainer/archive/footers.h"
#include "trainer/archive/header_blocks.h"
#include "trainer/archive/place.h"
#include "trainer/archive/preview.h"
#include "trainer/archive/saved.h"

enum scan_purpose {
    SCAN_UNLABELLED,
    SCAN_UNSORTED,
    SCAN_LABELLED,
};

enum kept_header {
    KEPT_DATE,
    KEPT_NEWSGROUPS,
    KEPT_FROM,
    KEPT_TO,
    KEPT_CC,
    KEPT_VERDICT,
    KEPT_STATUS,
    KEPT_FILED,
    KEPT_LABELS,
    KEPT_COUNT,
};

struct scan {
    const struct archive_request *request;
    enum scan_purpose purpose;
    struct failure *failure;
    GString *path;   /* of what is being read; each level appends to it, and cuts it back */
    size_t messages; /* handed to the sink */
    struct place_rules rules;
    struct preview *preview; /* if set, a sample of the mail goes to it, and none to the sink */
    struct footers *footers; /* or NULL; noted during the preview, and removed after it */
    const struct foreign_format *foreign; /* the last that was skipped, or NULL */

    struct message *message;
    struct header_blocks blocks;
    bool counts_blocks;                 /* for the caller to set after scan_begin_message() */
    const char *kept_names[KEPT_COUNT]; /* any may be NULL */
    char own_names[KEPT_LABELS - KEPT_VERDICT][TAG_NAME_SIZE];
    GString *kept[KEPT_COUNT]; /* the first of each header */
    GHashTable *known;         /* every category so far */
    GPtrArray *categories;     /* the current message's; `known` owns them */
};

/* What the store, rather than the message, says. */
struct store_state {
    bool unread;
    bool draft;
    bool numbered;  /* its file's name is a number, so it may be in a news spool */
    unsigned notes; /* enum text_note */
};

bool scan_init(struct scan *scan, const struct archive_request *request, enum scan_purpose purpose,
               struct failure *failure);
void scan_clear(struct scan *scan);

/* Makes a new labelled scan a preview. Its end hands the findings to the scan that is to read. */
void scan_begin_preview(struct scan *scan);
void scan_end_preview(struct scan *scan, struct scan *reading);

/* Tallies a folder or mailbox that has been found, if it is the inbox. */
void scan_note_place(struct scan *scan, const struct place *place);

/* Whether the next message there is to be read. Ask once for each. */
bool scan_wants_message(struct scan *scan, const struct place *place);

/* Begin, feed, end. A message that is never ended is forgotten. */
void scan_begin_message(struct scan *scan, const struct place *place);
/* For the first bytes of a file that holds one message: see saved_feed_front(). */
void scan_feed_front(struct scan *scan, const char *bytes, size_t length);
void scan_feed(struct scan *scan, const char *bytes, size_t length);
bool scan_end_message(struct scan *scan, const struct place *place, struct store_state stored);

/* These tally a file or message that is passed over, or its folder, and return true. */
bool scan_skip(struct scan *scan, const struct place *place, const char *reason);
bool scan_skip_unreadable(struct scan *scan, const struct place *place, const char *error);

/* Appends "/name" to the path, and returns the length to cut it back to. */
size_t scan_push_path(struct scan *scan, const char *name);

/* Fails, naming the path. */
bool scan_fail(struct scan *scan, int status, const char *error);
bool scan_fail_errno(struct scan *scan, int error);
bool scan_fail_too_deep(struct scan *scan);

#endif
