/* A message's recipients, and the removals and additions that carry out their routes. */
#ifndef MILTER_RECIPIENTS_H
#define MILTER_RECIPIENTS_H

#include "config/routing.h"

enum {
    ROUTE_RECIPIENT_LIMIT = 1000, /* a message with more is not routed */
};

struct recipient {
    const struct route *route; /* NULL unless it is a routed address */
    char *address;             /* as the MTA spelt it, or it could not be removed */
    char *dsn;                 /* its NOTIFY and ORCPT arguments; NULL if it has none */

    /* Set by recipients_plan(). */
    bool remove;
    char *short_form;   /* another spelling to remove, or NULL */
    const char *target; /* the address to add, or NULL */
    char *target_dsn;   /* borrowed; may be NULL */
};

/* All zero is an empty one. */
struct recipients {
    struct recipient *items;
    size_t count;
    bool incomplete; /* past the limit, or out of memory */
};

/*
 * `arguments` are those of the RCPT command: the address first, and NULL last. The route is not
 * read before the plan is made.
 */
void recipients_add(struct recipients *list, char *const *arguments, const struct route *route);

/*
 * Plans so that each final address gets the message once, if all the removals are made before the
 * additions. Returns how many recipients' mail goes elsewhere.
 */
unsigned recipients_plan(struct recipients *list);

void recipients_clear(struct recipients *list);

#endif
