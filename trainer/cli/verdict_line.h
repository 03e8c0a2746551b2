/* A verdict as one line of `classify`'s output: JSON, or columns separated by tabs. */
#ifndef TRAINER_CLI_VERDICT_LINE_H
#define TRAINER_CLI_VERDICT_LINE_H

#include <glib.h>

#include "model/score/model.h"

struct verdict_lines;

/* Serves the verdicts of one model, which must outlast it, on any number of threads. */
struct verdict_lines *verdict_lines_new(const struct model *model, bool json);
void verdict_lines_append(const struct verdict_lines *lines, const char *source,
                          const struct verdict *verdict, GString *out);
void verdict_lines_free(struct verdict_lines **lines);

#endif
