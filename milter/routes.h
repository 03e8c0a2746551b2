/* The `routes` setting: which of a message's recipients to replace, and by whom. */
#ifndef MILTER_ROUTES_H
#define MILTER_ROUTES_H

#include "config/address.h"

enum {
    ROUTE_RECIPIENT_LIMIT = 1000, /* a message with more is not routed */
};

struct recipient {
    const struct string_map *route; /* category to address; NULL for other recipients */
    char *address;                  /* as the MTA spelt it, or it could not be deleted */
    char *dsn;                      /* its NOTIFY and ORCPT arguments; NULL if it has none */

    /* Set by routes_plan(). */
    const char *target; /* where its mail goes now, or NULL */
    bool add_target;    /* false if that is a recipient already */
    bool remove;
    char *short_form; /* another spelling to remove, or NULL */
};

/* All zero is an empty list. */
struct recipient_list {
    struct recipient *items;
    size_t count;
    bool incomplete; /* past the limit, or out of memory */
};

const struct string_map *routes_find(const struct string_maps *routes,
                                     const struct address *address);

/* `arguments` are those of the RCPT command: the address first, and NULL last. */
void routes_add_recipient(struct recipient_list *list, char *const *arguments,
                          const struct string_map *route);

/*
 * Plans so that each final address gets the message once. No address is both added and removed,
 * since the MTA would then remove the new copy too.
 */
void routes_plan(struct recipient_list *list, const char *category);

void routes_clear(struct recipient_list *list);

#endif
