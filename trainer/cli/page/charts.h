/* The pictures in the report page, as HTML with inline SVG. page_style.c gives their colours. */
#ifndef TRAINER_CLI_PAGE_CHARTS_H
#define TRAINER_CLI_PAGE_CHARTS_H

#include "trainer/eval/evaluation.h"

void chart_precision_against_coverage(GString *page, const struct evaluation *evaluation);
void chart_calibration(GString *page, const struct evaluation *evaluation);

/* With many categories, it shows the most confused of them, and says so. */
void chart_confusion(GString *page, const struct evaluation *evaluation);

#endif
