/* The parts of a page. It has no script and loads nothing, and users' text stays text. */
#ifndef TRAINER_CLI_PAGE_MARKUP_H
#define TRAINER_CLI_PAGE_MARKUP_H

#include <glib.h>

#include "model/base/failure.h"

/* A page as far as its heading. The caller opens <main>, and frees the string. */
GString *page_new(const char *subject);

/* Like printf(), with every argument escaped for an element or a quoted attribute. */
void page_printf(GString *page, const char *format, ...) __attribute__((format(printf, 2, 3)));

void page_share(GString *page, const char *name, double share, const char *meaning);
void page_bar(GString *page, double share, bool defined);
void page_open_section(GString *page, const char *title, const char *explanation);
void page_open_list(GString *page, size_t rows);

/* Call this before the work: it fails if page_save() would refuse the path, which may be NULL. */
bool page_check_path(const char *path, struct failure *failure);

/* Ends the page, and writes it as output_file_write() does. */
bool page_save(const char *path, GString *page, struct failure *failure);

#endif
