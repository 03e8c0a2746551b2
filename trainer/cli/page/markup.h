/* Writing HTML in which users' text stays text. */
#ifndef TRAINER_CLI_PAGE_MARKUP_H
#define TRAINER_CLI_PAGE_MARKUP_H

#include <glib.h>

/* Like printf(), with every argument escaped for an element or a quoted attribute. */
void html_printf(GString *page, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
