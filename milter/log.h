/*
 * The log. Callers only copy a line into memory, and a thread of its own writes it out, so a full
 * disk, a blocked pipe or a stuck syslog costs lines and never holds up mail.
 */
#ifndef MILTER_LOG_H
#define MILTER_LOG_H

#include "config/milter_settings.h"
#include "model/score/verdict.h"

#define PROGRAM_NAME "mailvane-milter"

enum {
    LOG_LINE_LIMIT = 2048,
    QUOTED_NAME_SIZE = 2 * CATEGORY_NAME_LIMIT + 3,
};

/* Lines logged before this wait for it. */
bool log_start(struct failure *failure);
void log_set_target(enum log_target target);

/* Control characters are replaced, and a line past the limit is cut. */
void log_info(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Waits, but only briefly, for the lines so far to be written. */
void log_flush(void);
uint64_t log_lines_lost(void);

/* Text in double quotes with backslash escapes, as the log and the metrics show names. */
const char *log_quote(const char *text, char *quoted_r, size_t size);

#endif
