/* One message, from its envelope to its verdict: the policy and the reading, free of libmilter. */
#ifndef MILTER_TRANSACTION_H
#define MILTER_TRANSACTION_H

#include <netinet/in.h>

#include "milter/in_flight.h"
#include "milter/metrics.h"
#include "milter/model_cache.h"
#include "milter/routes.h"
#include "milter/workspace.h"
#include "model/tag/tag.h"

enum {
    FORGED_HEADER_LIMIT = 1000, /* Postfix takes quadratic time to delete them */
};

/* All zero between messages. */
struct transaction {
    struct ticket ticket;
    const struct config *config;

    /* From the envelope. */
    bool authenticated;
    enum untagged untagged;
    bool routed;       /* some recipient has a route, so a verdict is needed even if untagged */
    size_t served;     /* recipients whose mail is tagged or routed */
    char *folder;      /* their model, or NULL */
    bool mixed_models; /* they do not agree on one */
    struct recipient_list recipients; /* kept only where there are routes */

    /* From the content. */
    gint64 start_time; /* 0 until the content begins */
    struct held_model *held_model;
    struct pooled_reader *reader;
    unsigned forged[TAG_KIND_COUNT];
    unsigned forged_total;
    char subject_name[sizeof("Subject")]; /* as it was spelt; kept only for the Subject tag */
    char *subject;
};

/* Ends any message that came before. `client` is NULL if its address is unknown. */
void transaction_begin(struct transaction *transaction, const struct in6_addr *client,
                       bool authenticated);

/* `arguments` are those of the RCPT command: the address first, and NULL last. */
void transaction_recipient(struct transaction *transaction, char *const *arguments);
void transaction_header(struct transaction *transaction, const char *name, const char *value);
void transaction_body(struct transaction *transaction, const char *bytes, size_t length);

/* Settles `untagged`. Returns whether there is a verdict, as there always is for tagged mail. */
bool transaction_decide(struct transaction *transaction, struct verdict *verdict_r);

/* The model that gave the verdict; NULL if the recipients' models are mixed. */
const struct model *transaction_model(const struct transaction *transaction);

/* Safe to repeat. */
void transaction_end(struct transaction *transaction);

#endif
