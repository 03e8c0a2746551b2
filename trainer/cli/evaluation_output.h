/* A finished evaluation as terminal text. */
#ifndef TRAINER_CLI_EVALUATION_OUTPUT_H
#define TRAINER_CLI_EVALUATION_OUTPUT_H

#include <stdio.h>

#include "trainer/eval/evaluation.h"

/* The overall figures, the weakest categories and the most confused pairs. */
void evaluation_print_summary(const struct evaluation *evaluation, FILE *out);
void evaluation_print_categories(const struct evaluation *evaluation, FILE *out);

void comparison_print(const struct comparison *comparison, FILE *out);
/* What the test says, in words, for the caller to g_free(). */
char *comparison_conclusion(const struct comparison *comparison);

#endif
