/* What was read from an archive, what was skipped, and why. For one thread at a time. */
#ifndef TRAINER_ARCHIVE_TALLY_H
#define TRAINER_ARCHIVE_TALLY_H

#include <glib.h>

#include "trainer/archive/mail.h"

/* The rows of MAIL_LEFT and MAIL_UNSORTED. */
#define TALLY_INBOX "(inbox)"
#define TALLY_UNSORTED "(unsorted)"

struct tally_row {
    size_t read;
    GTree *skipped; /* reason to size_t */
};

/* Trees, so that everything is reported in byte order. */
struct tally {
    GTree *rows;       /* category, or "" for none, to struct tally_row */
    GTree *folders;    /* name to reason */
    GTree *unreadable; /* path to error */
    bool has_inbox;    /* even one that is empty or skipped */
    bool lacks_inbox;  /* one of the archives has none */
};

struct tally *tally_new(void);
void tally_free(struct tally **tally);

/* Strings are copied. A reason reads well after a number: "12 duplicate", "3 too old". */
void tally_read(struct tally *tally, const char *category);
void tally_read_mail(struct tally *tally, const struct mail *mail);
void tally_skip(struct tally *tally, const char *category, const char *reason);
void tally_add_skipped(struct tally *tally, const char *category, const char *reason, size_t count);
/* Turns `count` messages that were tallied as read into skipped ones. */
void tally_drop(struct tally *tally, const char *category, const char *reason, size_t count);
/* A whole folder or label that is no category. Repeats are listed once. */
void tally_skip_folder(struct tally *tally, const char *name, const char *reason);
/* A message file that could not be read, or not to its end. */
void tally_unreadable(struct tally *tally, const char *category, const char *path,
                      const char *error);

/* Such as "12 duplicate, 3 too old", after a comma unless `text` is empty. */
void tally_append_skipped(GString *text, const struct tally_row *row);
/* A short line on what was skipped, for the caller to g_free(); NULL if nothing was. */
char *tally_describe_skipped(const struct tally *tally);

#endif
