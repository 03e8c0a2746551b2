/* The pictures in the report page, as HTML with inline SVG. page_style.c gives their colours. */
#ifndef TRAINER_REPORT_CHARTS_H
#define TRAINER_REPORT_CHARTS_H

#include "trainer/report/evaluation.h"

void chart_precision_against_coverage(GString *page, const struct evaluation *evaluation);
void chart_calibration(GString *page, const struct evaluation *evaluation);

/* With many categories, it shows the most confused of them, and says so. */
void chart_confusion(GString *page, const struct evaluation *evaluation);

#endif
