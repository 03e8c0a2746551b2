/* The words of a message that favoured one class over another. */
#ifndef TRAINER_CLI_WORD_SHARES_H
#define TRAINER_CLI_WORD_SHARES_H

#include <jansson.h>

#include "model/score/classifier.h"

/*
 * For each class, a new list of up to `limit` words that favoured it over the other in the method's
 * main table, strongest first. A word answers for its parts too, and for half of each pair that it
 * is in.
 */
void word_shares(const struct model_data *data, enum method method, const struct trace *trace,
                 const int classes[2], size_t limit, json_t *lists_r[2]);

#endif
