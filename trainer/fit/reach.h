/* Which unsorted mail is like no labelled mail: spam, and topics that have no folder. */
#ifndef TRAINER_FIT_REACH_H
#define TRAINER_FIT_REACH_H

#include "trainer/fit/semantic_space.h"

/*
 * By message of `pile`: whether the labels fail to reach it. Both datasets index the examples that
 * the space was built from. The caller frees the result.
 */
bool *reach_find_foreign(const struct semantic_space *space, const struct dataset *labelled,
                         const struct dataset *pile);

#endif
