/* Writing HTML in which users' text stays text. */
#ifndef TRAINER_REPORT_HTML_H
#define TRAINER_REPORT_HTML_H

#include <glib.h>

/* Like printf(), with every argument escaped for an element or a quoted attribute. */
void html_printf(GString *page, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
