/* The words of a message that favoured one class over another. */
#ifndef TRAINER_CLI_WORD_SHARES_H
#define TRAINER_CLI_WORD_SHARES_H

#include <jansson.h>

#include "model/score/classifier.h"

/*
 * A new list of up to `limit` words that favoured `class` over `rival` in the method's main table,
 * strongest first. A word answers for its parts too, and for half of each pair that it is in.
 */
json_t *word_shares(const struct model_data *data, enum method method, const struct trace *trace,
                    int class, int rival, size_t limit);

#endif
