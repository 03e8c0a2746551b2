/* Reads a model's archives: in this process, or in a process for each user who owns some. */
#ifndef TRAINER_RETRAIN_READERS_H
#define TRAINER_RETRAIN_READERS_H

#include "config/account.h"
#include "trainer/archive/listing.h"
#include "trainer/archive/mail.h"
#include "trainer/archive/tally.h"

enum occasion {
    OCCASION_BY_HAND,    /* the archives are on the command line */
    OCCASION_CONFIGURED, /* they are in the configuration */
    OCCASION_ALL,        /* it is one of all the configured models */
};

struct readers;

/* Whose a configured archive is, /PATH or NAME=/PATH: `user`'s, or else its owner's. */
bool account_of_archive(const char *archive, const char *user, struct account *account_r,
                        struct failure *failure);

/* Who reads it for root: the same user, but nobody in place of root. */
bool account_of_reader(const char *archive, const char *user, struct account *account_r,
                       struct failure *failure);

/*
 * Settles who reads what. Root leaves the reading to the archives' owners, and its own archives to
 * nobody, unless they were named by hand or are a single model's and all root's.
 */
struct readers *readers_new(const struct config *config, const struct model_entry *entry,
                            enum occasion occasion, struct failure *failure);
bool readers_are_owners(const struct readers *readers);

/* The user who reads all of the mail for root, or 0 if there is none such. */
uid_t readers_sole_owner(const struct readers *readers);

/*
 * Lists the archives as listing.h says, and appends the new keys to `keys`. Another process gets
 * `time_limit` seconds.
 */
bool readers_list(struct readers *readers, GBytes *earlier, unsigned time_limit, GByteArray *keys,
                  struct listing_counts *counts_r, struct failure *failure);

/*
 * Starts the owners' processes, if any. A child of the caller, having given up root, may then call
 * readers_run(). Only the caller can end them, with readers_free().
 */
bool readers_start(struct readers *readers, struct failure *failure);

/* Like archive_read_labelled(). Call once, after readers_start(). */
bool readers_run(struct readers *readers, mail_sink *sink, void *context, struct tally *tally,
                 struct failure *failure);
void readers_free(struct readers **readers);

#endif
