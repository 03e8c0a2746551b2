/* The page that `eval --html` writes, and its pictures. */
#ifndef TRAINER_CLI_PAGE_PAGE_H
#define TRAINER_CLI_PAGE_PAGE_H

#include "trainer/eval/evaluate.h"

/* `note` stands at the top, unless it is empty. `comparison` may be NULL. */
bool evaluation_page_write(const char *path, const struct evaluator *evaluator, const char *note,
                           const struct comparison *comparison, struct failure *failure);

void chart_precision_against_coverage(GString *page, const struct evaluation *evaluation);
void chart_calibration(GString *page, const struct evaluation *evaluation);
/* With many categories, it shows the most confused of them, and says so. */
void chart_confusion(GString *page, const struct evaluation *evaluation);

#endif
