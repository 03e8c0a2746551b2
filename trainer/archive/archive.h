/*
 * Reads mail as people store it (docs/archives.md). Messages stream past, so memory does not
 * depend on their size, and they come in an order that follows from the files' names alone.
 */
#ifndef TRAINER_ARCHIVE_ARCHIVE_H
#define TRAINER_ARCHIVE_ARCHIVE_H

#include "config/training_settings.h"
#include "model/tag/tag.h"
#include "trainer/archive/listing.h"
#include "trainer/archive/mail.h"
#include "trainer/archive/tally.h"

struct archive_request {
    const struct text_settings *text;
    mail_sink *sink;
    void *sink_context;
    struct tally *tally;                /* receives what was read and what was skipped */
    const struct tag_settings *headers; /* how our own are named, or NULL to pass over them */
    GString *copy; /* if not NULL, holds the whole message, as a file would, while the sink runs */
    /* Optional: opens each archive, or returns -1 with a reason or else errno set. */
    int (*open)(const void *context, const char *path, const char **problem_r);
    const void *open_context;

    /* For labelled mail only. */
    struct listing
        *listing; /* if set, files are only added to it, and finding none is no failure */
    const struct category_settings *categories;
    enum inbox_use inbox;
    bool for_training; /* the footers that lists add are taken out of the text */
};

/*
 * Each of the NULL-terminated `archives` is a folder whose children are categories, a Maildir++, a
 * tar or zip of either, a mailbox whose headers name categories, or NAME=PATH. Fails if one is
 * missing, holds no mail, has an unreadable folder or passes a limit. Unreadable messages are
 * skipped and tallied. The sink never sees more than CATEGORY_LIMIT different categories. The
 * inbox's mail comes too, all of it, unless the request skips it.
 */
bool archive_read_labelled(const char *const *archives, const struct archive_request *request,
                           struct failure *failure);

/*
 * Each of the NULL-terminated `paths` is a message, a mailbox or a folder. "-" is standard input,
 * and so is a NULL or empty list. Fails like archive_read_labelled().
 */
bool archive_read_unlabelled(const char *const *paths, const struct archive_request *request,
                             struct failure *failure);

/* The same, as MAIL_UNSORTED with all of struct mail filled in. Finding no mail is no failure. */
bool archive_read_unsorted(const char *const *paths, const struct archive_request *request,
                           struct failure *failure);

#endif
