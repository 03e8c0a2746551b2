/* What `mailvane check` prints: a line per finding, and under it how to mend what is wrong. */
#ifndef TRAINER_CLI_CHECK_FINDINGS_H
#define TRAINER_CLI_CHECK_FINDINGS_H

#include <glib.h>

struct findings {
    unsigned problems;
    int status; /* the first problem's exit code */
};

void findings_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Something that is usual while setting up, and does not change the exit code. */
void findings_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
void findings_problem(struct findings *findings, int status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void findings_advice(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* One word of a command to paste, quoted if it has to be. The caller frees it with g_free(). */
char *findings_shell_word(const char *text);

#endif
