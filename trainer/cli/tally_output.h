/* What was read from an archive and what was skipped, as text and as JSON. */
#ifndef TRAINER_CLI_TALLY_OUTPUT_H
#define TRAINER_CLI_TALLY_OUTPUT_H

#include <jansson.h>
#include <stdio.h>

#include "trainer/archive/tally.h"

/* A table of categories, then the skipped folders and the first few unreadable files. */
void tally_print(const struct tally *tally, FILE *out);
/* The same without what was read; nothing if nothing was skipped. */
void tally_print_skipped(const struct tally *tally, FILE *out);
/* Only the unreadable files; nothing if there were none. */
void tally_print_unreadable(const struct tally *tally, FILE *out);

/*
 * A new object: {"categories": {NAME: {"read": N, "skipped": {REASON: N}}},
 * "skipped_folders": {NAME: REASON}, "unreadable": {PATH: ERROR}}.
 */
json_t *tally_json(const struct tally *tally);

#endif
