#include "milter/transaction.h"

#include <stdlib.h>
#include <string.h>

#include "config/network.h"

static bool is_trusted(const struct string_list *networks, const struct in6_addr *client)
{
    for (size_t i = 0; client != NULL && i < networks->count; i++) {
        if (network_contains(networks->items[i], client))
            return true;
    }
    return false;
}

/* The first reason stands. */
static void leave_untagged(struct transaction *transaction, enum untagged reason)
{
    if (transaction->untagged == UNTAGGED_NOT)
        transaction->untagged = reason;
}

static bool passes_untouched(const struct transaction *transaction)
{
    return transaction->untagged == UNTAGGED_TRUSTED_CLIENT;
}

void transaction_begin(struct transaction *transaction, const struct in6_addr *client,
                       bool authenticated)
{
    transaction_end(transaction);
    transaction->config = in_flight_enter(&transaction->ticket);
    transaction->authenticated = authenticated;
    if (is_trusted(&transaction->config->milter.trusted_clients, client))
        leave_untagged(transaction, UNTAGGED_TRUSTED_CLIENT);
}

/* Why a recipient may not see our headers. `address` is NULL if it is malformed. */
static enum untagged objection(const struct transaction *transaction, const struct address *address)
{
    const struct string_list *listed = &transaction->config->milter.recipients;

    if (listed->count == 0)
        return transaction->authenticated ? UNTAGGED_AUTHENTICATED : UNTAGGED_NOT;
    if (address == NULL || address_match_list(address, listed) == ADDRESS_NO_MATCH)
        return UNTAGGED_UNLISTED_RECIPIENT;
    return UNTAGGED_NOT;
}

static void serve_with(struct transaction *transaction, const char *folder)
{
    if (transaction->served++ > 0) {
        transaction->mixed_models |= g_strcmp0(folder, transaction->folder) != 0;
    } else if (folder != NULL) {
        transaction->folder = strdup(folder);
        if (transaction->folder == NULL)
            leave_untagged(transaction, UNTAGGED_NO_MEMORY);
    }
}

void transaction_recipient(struct transaction *transaction, char *const *arguments)
{
    const struct string_maps *routes = &transaction->config->milter.routes;
    const struct string_map *route;
    struct address address;
    enum untagged reason;
    char folder[PATH_MAX];
    bool parsed;

    if (passes_untouched(transaction))
        return;
    parsed = address_parse(arguments[0], &address);
    reason = objection(transaction, parsed ? &address : NULL);
    route = parsed ? routes_find(routes, &address) : NULL;

    /* Every recipient gets the same headers, so one who may not see them decides for all. */
    leave_untagged(transaction, reason);
    if (routes->count > 0)
        routes_add_recipient(&transaction->recipients, arguments, route);
    transaction->routed |= route != NULL;
    if (reason == UNTAGGED_NOT || route != NULL)
        serve_with(transaction, config_model_for(transaction->config, arguments[0], folder));
}

/* The envelope is complete, so the model is known, and with it how to read the message. */
static void begin_content(struct transaction *transaction)
{
    if (transaction->start_time != 0)
        return;
    transaction->start_time = g_get_monotonic_time();
    if ((transaction->untagged != UNTAGGED_NOT && !transaction->routed) ||
        transaction->mixed_models)
        return;
    if (transaction->folder != NULL)
        transaction->held_model = model_cache_get(transaction->folder);
    if (transaction->held_model == NULL)
        leave_untagged(transaction, UNTAGGED_NO_MODEL);
    else
        transaction->reader =
            workspace_borrow_reader(model_text_settings(transaction->held_model->model));
}

static void keep_subject(struct transaction *transaction, const char *name, const char *value)
{
    if (transaction->subject_name[0] != '\0' || g_ascii_strcasecmp(name, "Subject") != 0)
        return;
    g_strlcpy(transaction->subject_name, name, sizeof(transaction->subject_name));
    transaction->subject = strdup(value);
    if (transaction->subject == NULL)
        leave_untagged(transaction, UNTAGGED_NO_MEMORY);
}

void transaction_header(struct transaction *transaction, const char *name, const char *value)
{
    const struct tag_settings *settings = &transaction->config->headers;
    enum tag_kind kind;

    begin_content(transaction);
    if (passes_untouched(transaction))
        return;
    kind = tag_recognise(settings, name, strlen(name));
    if (kind != TAG_NOT_OURS) {
        transaction->forged[kind]++;
        transaction->forged_total++;
    }
    if (transaction->reader == NULL)
        return;
    message_feed_header(transaction->reader->message, name, value);
    if (settings->subject_tag)
        keep_subject(transaction, name, value);
}

void transaction_body(struct transaction *transaction, const char *bytes, size_t length)
{
    begin_content(transaction);
    if (transaction->reader != NULL)
        message_feed_body(transaction->reader->message, bytes, length);
}

bool transaction_decide(struct transaction *transaction, struct verdict *verdict_r)
{
    struct verdict_settings settings = transaction->config->verdict;

    begin_content(transaction);
    if (transaction->forged_total > FORGED_HEADER_LIMIT) {
        transaction->untagged = UNTAGGED_REJECTED;
        return false;
    }
    if (transaction->mixed_models) {
        verdict_init(verdict_r, settings.method, DOUBT_MIXED_MODELS, 0);
        return true;
    }
    if (transaction->reader != NULL) {
        /* Across a reload, the model may have been opened for another method. */
        settings.method = transaction->held_model->method;
        if (workspace_classify(transaction->held_model->model, &settings,
                               message_finish(transaction->reader->message), verdict_r))
            return true;
    }
    leave_untagged(transaction, UNTAGGED_NO_MEMORY);
    return false;
}

const struct model *transaction_model(const struct transaction *transaction)
{
    return transaction->held_model != NULL ? transaction->held_model->model : NULL;
}

void transaction_end(struct transaction *transaction)
{
    if (transaction->config == NULL)
        return;
    free(transaction->subject);
    workspace_return_reader(&transaction->reader);
    model_cache_release(&transaction->held_model);
    routes_clear(&transaction->recipients);
    free(transaction->folder);
    in_flight_leave(&transaction->ticket);
    *transaction = (struct transaction){0};
}
