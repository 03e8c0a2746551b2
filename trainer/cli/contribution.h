/* Which of a message's words drew it to one category rather than another. */
#ifndef TRAINER_CLI_CONTRIBUTION_H
#define TRAINER_CLI_CONTRIBUTION_H

#include <jansson.h>

#include "model/score/classifier.h"

/*
 * Up to `limit` objects {"word", "share"}, strongest first, for the words that favoured `category`
 * over `rival` in the method's main table. A word answers for its prefix and characters too, and
 * for half of each pair that it is in. Shares are of the pull of all words, either way.
 */
json_t *pull_words(const struct model_data *parts, enum method method, const struct trace *trace,
                   int category, int rival, size_t limit);

#endif
