/* The page that `eval --html` writes. It has no script, and loads nothing. */
#ifndef TRAINER_CLI_PAGE_PAGE_H
#define TRAINER_CLI_PAGE_PAGE_H

#include "trainer/eval/comparison.h"
#include "trainer/eval/evaluate.h"

/* `comparison` may be NULL. A new file is for its owner alone, since it shows subjects. */
bool page_write(const char *path, const struct exam *exam, const struct comparison *comparison,
                struct failure *failure);

extern const char page_style[];

#endif
