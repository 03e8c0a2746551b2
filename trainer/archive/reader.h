/* The state of one reading, and its last stage: a message's bytes in, `struct mail` out. */
#ifndef TRAINER_ARCHIVE_READER_H
#define TRAINER_ARCHIVE_READER_H

#include "model/text/message.h"
#include "trainer/archive/archive.h"
#include "trainer/archive/place.h"

enum kept_header {
    KEPT_MESSAGE_ID,
    KEPT_REFERENCES,
    KEPT_IN_REPLY_TO,
    KEPT_DATE,
    KEPT_NEWSGROUPS,
    KEPT_VERDICT,
    KEPT_LABELS,
    KEPT_COUNT,
};

struct reader {
    const struct archive_request *request;
    struct failure *failure;
    GString *path;   /* of what is being read; each level appends to it, and cuts it back */
    size_t messages; /* handed to the sink */

    struct message *message;
    const char *kept_names[KEPT_COUNT]; /* any may be NULL */
    GString *kept[KEPT_COUNT];          /* the first of each header */
    GHashTable *known;                  /* every category so far */
    GPtrArray *categories;              /* the current message's; `known` owns them */
};

/* What the store, rather than the message, says. */
struct stored {
    bool unread;
    bool numbered;  /* its file's name is a number, so it may be in a news spool */
    unsigned notes; /* enum text_note */
};

bool reader_init(struct reader *reader, const struct archive_request *request, bool labelled,
                 struct failure *failure);
void reader_clear(struct reader *reader);

/* Begin, feed reader->message, end. A message that is never ended is forgotten. */
void reader_begin_message(struct reader *reader, const struct place *place);
bool reader_end_message(struct reader *reader, const struct place *place, struct stored stored);

/* These tally a file or message that is passed over, or its folder, and return true. */
bool reader_skip(struct reader *reader, const struct place *place, const char *reason);
bool reader_skip_unreadable(struct reader *reader, const struct place *place, const char *error);

/* Appends "/name" to the path, and returns the length to cut it back to. */
size_t reader_push_path(struct reader *reader, const char *name);

/* Fails, naming the path. */
bool reader_fail(struct reader *reader, int status, const char *error);
bool reader_fail_errno(struct reader *reader, int error);
bool reader_fail_too_deep(struct reader *reader);

#endif
