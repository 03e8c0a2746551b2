/* What was read from an archive, what was skipped, and why. For one thread at a time. */
#ifndef TRAINER_ARCHIVE_TALLY_H
#define TRAINER_ARCHIVE_TALLY_H

#include <jansson.h>
#include <stdio.h>

struct tally;

struct tally *tally_new(void);
void tally_free(struct tally **tally);

/* Strings are copied. A reason reads well after a number: "12 duplicate", "3 too old". */
void tally_read(struct tally *tally, const char *category);
void tally_skip(struct tally *tally, const char *category, const char *reason);
/* Turns `count` messages that were tallied as read into skipped ones. */
void tally_drop(struct tally *tally, const char *category, const char *reason, size_t count);
/* A whole folder or label that is no category. Repeats are listed once. */
void tally_skip_folder(struct tally *tally, const char *name, const char *reason);
/* A message file that could not be read, or not to its end. */
void tally_unreadable(struct tally *tally, const char *category, const char *path,
                      const char *error);

/* A short line on what was skipped, for the caller to g_free(); NULL if nothing was. */
char *tally_describe_skipped(const struct tally *tally);

/* A table of categories, then the skipped folders and the first few unreadable files. */
void tally_print(const struct tally *tally, FILE *out);
/* The same without what was read; nothing if nothing was skipped. */
void tally_print_skipped(const struct tally *tally, FILE *out);
/* Only the unreadable files; nothing if there were none. */
void tally_print_unreadable(const struct tally *tally, FILE *out);

/*
 * A new object: {"categories": {NAME: {"read": N, "skipped": {REASON: N}}},
 * "skipped_folders": {NAME: REASON}, "unreadable": {PATH: ERROR}}.
 */
json_t *tally_json(const struct tally *tally);

#endif
