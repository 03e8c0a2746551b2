/* Everything behind one verdict, as the JSON object that `explain` prints. */
#ifndef TRAINER_CLI_EXPLANATION_H
#define TRAINER_CLI_EXPLANATION_H

#include <jansson.h>

#include "model/score/model.h"
#include "trainer/archive/mail.h"

struct explainer;

/* Opens the model's version for every method. Returns NULL on failure. */
struct explainer *explainer_open(const struct model *model, struct failure *failure);

/* With `all`, no list is cut short. The caller owns the object. NULL when out of memory. */
json_t *explainer_run(struct explainer *explainer, const struct verdict_settings *settings,
                      const struct mail *mail, bool all);
void explainer_free(struct explainer **explainer);

#endif
