/* One stored message, as the archive reader hands it on. */
#ifndef TRAINER_ARCHIVE_MAIL_H
#define TRAINER_ARCHIVE_MAIL_H

#include "model/base/failure.h"
#include "model/text/text.h"

enum mail_kind {
    MAIL_FILED,    /* it belongs in its categories */
    MAIL_LEFT,     /* it was left in the inbox, and belongs in none */
    MAIL_UNSORTED, /* nobody has said where it belongs */
};

/* Strings are never NULL; a missing header is empty. */
struct mail {
    const char *source; /* its path, with ":NUMBER" if it is in a mailbox; any bytes */
    struct text text;

    /* Not from archive_read_unlabelled(). Only filed mail has categories. */
    enum mail_kind kind;
    const char *const *categories; /* valid UTF-8; several if a header names several */
    size_t category_count;
    const char *stored_category; /* our own Category header, decoded */
    const char *date;            /* as written; see corpus_mail_date() */
    bool unread;                 /* the store keeps a seen flag, and it is not set */
    bool auto_filed;             /* it has our Filed header: a rule put it in a folder */
    bool by_thread;              /* our Status header says that it followed its thread */
};

/* Receives each message in turn; `mail` lasts only for the call. False ends the reading. */
typedef bool mail_sink(void *context, const struct mail *mail, struct failure *failure);

#endif
