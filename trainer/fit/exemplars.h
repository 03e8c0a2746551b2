/* Building SR's dictionary. */
#ifndef TRAINER_FIT_EXEMPLARS_H
#define TRAINER_FIT_EXEMPLARS_H

#include "model/score/dictionary.h"
#include "trainer/fit/dataset.h"

struct exemplar_limits {
    size_t words;    /* kept of each message: its weightiest */
    size_t postings; /* kept for each word */
};

/* An exemplar for each of the dataset's messages. Free it with exemplars_release(). */
struct dictionary exemplars_build(const struct dataset *dataset,
                                  const struct vocabulary *vocabulary,
                                  struct exemplar_limits limits);
void exemplars_release(struct dictionary *dictionary);

#endif
