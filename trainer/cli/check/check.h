/* The parts of `mailvane check`. None of them changes anything. */
#ifndef TRAINER_CLI_CHECK_CHECK_H
#define TRAINER_CLI_CHECK_CHECK_H

#include "config/account.h"
#include "config/config.h"
#include "config/network.h"
#include "trainer/cli/check/postconf.h"

/* findings.c: a line per finding, and under it how to mend what is wrong. */

struct findings {
    unsigned problems;
    int status; /* the first problem's exit code */
};

void findings_line(const char *label, const char *format, ...) G_GNUC_PRINTF(2, 3);
void findings_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Something that is usual while setting up, and does not change the exit code. */
void findings_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
void findings_problem(struct findings *findings, int status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void findings_advice(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Advice that is one of the shell commands that set Postfix up. */
void findings_command(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* From now on stdout gets those commands alone, and the findings go to stderr. */
void findings_write_script(void);

/* One word of a command to paste, quoted if it has to be. The caller frees it with g_free(). */
char *findings_shell_word(const char *text);

/* access.c: what another user may do, found by trying it in a process that has become them. */

typedef bool access_trial(const char *path, struct failure *failure);

/* Only root can try things as someone else. */
bool access_can_try(const struct account *account);

/* The trial's outcome. Its failure has the status EX_NOPERM if it was denied. */
bool access_try(const struct account *account, access_trial *trial, const char *path,
                struct failure *failure);

/* Prints how to open any folder above `path` that the user cannot enter. False if none is shut. */
bool access_advise_on_folders(const struct account *account, const char *path);

/* The name or number of the user's own group, for the caller to g_free(). */
char *access_group_of(const struct account *account);

/* The checks. */

/* `milter` is whom the milter runs as, or NULL if that is unknown or cannot be tried. */
void check_models(const struct config *config, const struct account *milter,
                  struct findings *findings);

/* Tries the mail at the NULL-terminated paths, as sent to `recipients` or else to its To and Cc. */
bool check_messages(const struct config *config, struct string_list recipients,
                    const char *const *paths, struct failure *failure);

/* These print the commands that would finish setting Postfix up. The first calls the others. */
void check_postfix(const struct config *config, const struct endpoint *endpoint,
                   struct findings *findings);
void check_routing(struct postconf *postconf, const struct string_maps *routes,
                   struct findings *findings);
void check_leaks(struct postconf *postconf, const struct config *config);

#endif
