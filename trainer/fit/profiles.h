/* Each word's rarity and prominence, by which unfamiliar mail is recognised. */
#ifndef TRAINER_FIT_PROFILES_H
#define TRAINER_FIT_PROFILES_H

#include "trainer/fit/weighting.h"

/* One for each of the vocabulary's words. The caller frees them with g_free(). */
struct word_profile *profiles_make(const struct lesson *lesson, size_t word_count,
                                   const struct term_statistics *statistics);

#endif
