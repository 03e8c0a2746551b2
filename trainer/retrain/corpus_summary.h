/* What a corpus holds, for the report and for the operator. */
#ifndef TRAINER_RETRAIN_CORPUS_SUMMARY_H
#define TRAINER_RETRAIN_CORPUS_SUMMARY_H

#include <jansson.h>

#include "trainer/corpus/builder.h"

/* Adds the counts to a report. */
void census_take(const struct corpus *corpus, const struct corpus_notes *notes, json_t *report);

/* Prints them on stdout, with whatever deserves attention. */
void census_print(const struct corpus *corpus, const struct corpus_notes *notes,
                  const json_t *report);

#endif
