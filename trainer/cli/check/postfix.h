/* What postfix.c knows of the way from Postfix to the milter, for entrances.c. */
#ifndef TRAINER_CLI_CHECK_POSTFIX_H
#define TRAINER_CLI_CHECK_POSTFIX_H

#include "trainer/cli/check/check.h"

struct postfix {
    struct postconf *postconf;
    const char *queue;
    bool chrooted;
    const struct endpoint *endpoint;
    const char *item; /* the milter, as a list is to name it */
    bool listed;      /* main.cf has it, so the set-up is thought to be finished */
    bool trusts_this_host;
    struct findings *findings;
};

/* Whether a list of milters, or a rule that gives one, names our socket. */
bool postfix_mentions_milter(const struct postfix *postfix, const char *text);

/* Prints the command that adds the milter to that list; `service` is NULL for main.cf's. */
void postfix_advise_listing(const struct postfix *postfix, struct service *service,
                            const char *parameter);

void postfix_check_entrances(const struct postfix *postfix);

#endif
