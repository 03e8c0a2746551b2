/*
 * The `routes` setting: where a routed address's mail goes, and why. It reads no file and keeps no
 * state, so the milter and `check` come to the same decision.
 */
#ifndef CONFIG_ROUTING_H
#define CONFIG_ROUTING_H

#include "config/address.h"

/* What is known of one message to one routed address. All zero is ordinary mail. */
struct route_facts {
    bool automatic;      /* a bounce or an automatic reply */
    bool returning;      /* it has been routed before, or has been with one of the targets */
    const char *thread;  /* the category that has its conversation, or NULL */
    const char *verdict; /* of that address's own model: a category or UNSURE_NAME; NULL if none */
};

/* In the order in which they are tried. */
enum route_basis {
    ROUTE_AUTOMATIC,
    ROUTE_RETURNING,
    ROUTE_THREAD,
    ROUTE_VERDICT,
    ROUTE_NO_MODEL,
};

struct route {
    enum route_basis basis;
    const char *category; /* the thread's or the verdict's; otherwise NULL */
    const char *target;   /* NULL if the mail stays where it was going */
};

/* An address's entry in `routes`, in any letter case and with any +extension; or NULL. */
const struct named_map *routing_find(const struct string_maps *routes,
                                     const struct address *address);

/* Takes what one header of the message, folded or not, says about its route. */
void routing_note_header(const struct named_map *entry, const char *name, const char *value,
                         struct route_facts *facts);

/* The result points into the arguments. */
struct route routing_decide(const struct named_map *entry, const struct route_facts *facts);

/* One word for the log, such as "thread". */
const char *route_basis_name(enum route_basis basis);

#endif
