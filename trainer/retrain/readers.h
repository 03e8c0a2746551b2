/* Reads a model's archives: in this process, or in a process for each user who owns some. */
#ifndef TRAINER_RETRAIN_READERS_H
#define TRAINER_RETRAIN_READERS_H

#include "config/account.h"
#include "trainer/archive/mail.h"
#include "trainer/archive/tally.h"

struct readers;

/* Whose a configured archive is, /PATH or NAME=/PATH: `user`'s, or else its owner's. */
bool account_of_archive(const char *archive, const char *user, struct account *account_r,
                        struct failure *failure);

/* Who reads it for root: the same user, but nobody in place of root. */
bool account_of_reader(const char *archive, const char *user, struct account *account_r,
                       struct failure *failure);

/*
 * `as_owners` needs root. It starts the processes at once, so that the caller can give up root
 * before it takes their mail. Root's own archives are then read as nobody.
 */
struct readers *readers_new(const struct config *config, const struct model_entry *entry,
                            bool as_owners, struct failure *failure);

/* Like archive_read_labelled(). Call once. */
bool readers_run(struct readers *readers, mail_sink *sink, void *context, struct tally *tally,
                 struct failure *failure);
void readers_free(struct readers **readers);

#endif
