/* One message, from its envelope to its verdict: the policy and the reading, free of libmilter. */
#ifndef MILTER_TRANSACTION_H
#define MILTER_TRANSACTION_H

#include <netinet/in.h>

#include "milter/audience.h"
#include "milter/in_flight.h"
#include "milter/readings.h"
#include "milter/recipients.h"
#include "model/tag/tag.h"

enum {
    FORGED_HEADER_LIMIT = 1000, /* Postfix takes quadratic time to delete them */
};

/* What the MTA says before the first recipient. */
struct origin {
    const struct in6_addr *client; /* NULL if its address is unknown */
    bool authenticated;
    bool null_sender;
    bool forgets_recipients; /* Postfix with enable_original_recipient = no */
};

/* A routed address among the recipients. */
struct desk {
    struct desk *next;
    const struct named_map *entry;
    const struct reading *reading; /* by its own model, whoever else gets the message */
    struct route_facts facts;
    struct route route;
};

/* All zero between messages. */
struct transaction {
    struct ticket ticket;
    const struct config *config;

    /* From the envelope. */
    struct origin origin;
    enum untagged untagged;
    struct reading *readings; /* the first is the one that the headers show */
    bool mixed_models;        /* the recipients do not agree on that one */
    bool disk_hangs;          /* so no more models are looked for */
    struct desk *desks;
    struct recipients recipients; /* kept only where there are routes */

    /* From the content. */
    gint64 start_time; /* 0 until the content begins */
    unsigned forged[TAG_KIND_COUNT];
    unsigned forged_total;
    char subject_name[sizeof("Subject")]; /* as it was spelt; kept only for the Subject tag */
    char *subject;
    bool returning; /* it was routed on an earlier pass */
    bool by_thread; /* its route, on this pass or that one, followed its thread */
};

/* Ends any message that came before. */
void transaction_begin(struct transaction *transaction, const struct origin *origin);

/* `arguments` are those of the RCPT command: the address first, and NULL last. */
void transaction_recipient(struct transaction *transaction, char *const *arguments,
                           const struct mta_macros *macros);
void transaction_header(struct transaction *transaction, const char *name, const char *value);
void transaction_body(struct transaction *transaction, const char *bytes, size_t length);

/* Returns whether there is a verdict, as there always is for tagged mail. */
bool transaction_decide(struct transaction *transaction, struct verdict *verdict_r);

/* The model that gave the verdict; NULL if the recipients' models are mixed. */
const struct model *transaction_model(const struct transaction *transaction);

/* After the verdict. Plans the envelope's edits, and returns how many recipients they move. */
unsigned transaction_plan_routes(struct transaction *transaction);

/* Once those edits, if any, are made. Settles `untagged` and `by_thread`. Strings may be NULL. */
void transaction_routed(struct transaction *transaction, const struct mta_macros *macros,
                        const char *queue_id);

/* Safe to repeat. */
void transaction_end(struct transaction *transaction);

#endif
