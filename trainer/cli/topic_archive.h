/* A new archive with a folder of examples for each topic, for people to rename and prune. */
#ifndef TRAINER_CLI_TOPIC_ARCHIVE_H
#define TRAINER_CLI_TOPIC_ARCHIVE_H

#include "trainer/cli/pile.h"

/* Refuses a folder that exists or lies in the pile, and a pile that cannot be read twice. */
bool topic_archive_check(const char *folder, char *const *paths, struct failure *failure);

/* Reads the pile again, and copies the examples whole. Only the user can read them. */
bool topic_archive_write(const char *folder, char *const *paths, const struct pile *pile,
                         const struct topics *topics, struct failure *failure);

#endif
