#include "milter/transaction.h"

#include <stdlib.h>
#include <string.h>

#include "config/network.h"
#include "milter/conversation.h"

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

void transaction_begin(struct transaction *transaction, const struct origin *origin)
{
    transaction_end(transaction);
    transaction->config = in_flight_enter(&transaction->ticket);
    transaction->origin = *origin;
    if (is_trusted(&transaction->config->milter.trusted_clients, origin->client))
        leave_untagged(transaction, UNTAGGED_TRUSTED_CLIENT);
}

/* As config_model_for(), but it does not wait on a disk that hangs. Empty if there is none. */
static const char *model_folder(struct transaction *transaction, const char *recipient,
                                char buffer[PATH_MAX])
{
    const char *folder = config_model_candidate(transaction->config, recipient, buffer);
    bool exists = true;

    if (folder == buffer && (transaction->disk_hangs || !model_cache_look_up(folder, &exists))) {
        transaction->disk_hangs = true;
        return "";
    }
    if (!exists)
        folder = transaction->config->model;
    return folder != NULL ? folder : "";
}

/* Returns NULL when out of memory. */
static const struct route *open_desk(struct transaction *transaction, const struct named_map *entry,
                                     const char *folder)
{
    struct reading *reading = readings_find(&transaction->readings, folder);
    struct desk *desk = transaction->desks;

    while (desk != NULL && desk->entry != entry)
        desk = desk->next;
    if (desk != NULL)
        return &desk->route;
    if (reading == NULL || (desk = malloc(sizeof(*desk))) == NULL)
        return NULL;
    *desk = (struct desk){.next = transaction->desks,
                          .entry = entry,
                          .reading = reading,
                          .facts.automatic = transaction->origin.null_sender};
    reading->wanted = true;
    transaction->desks = desk;
    return &desk->route;
}

static void serve_with(struct transaction *transaction, const char *folder)
{
    if (transaction->readings != NULL)
        transaction->mixed_models |= strcmp(folder, transaction->readings->folder) != 0;
    else if (readings_find(&transaction->readings, folder) == NULL)
        leave_untagged(transaction, UNTAGGED_NO_MEMORY);
}

void transaction_recipient(struct transaction *transaction, char *const *arguments,
                           const struct mta_macros *macros)
{
    const struct milter_settings *settings = &transaction->config->milter;
    const struct named_map *entry;
    const struct route *route = NULL;
    struct address address;
    char buffer[PATH_MAX];
    bool parsed;

    if (passes_untouched(transaction))
        return;
    parsed = address_parse(arguments[0], &address);
    entry = parsed ? routing_find(&settings->routes, &address) : NULL;

    /* Every recipient gets the same headers, so one who may not see them decides for all. */
    leave_untagged(transaction,
                   audience_of_recipient(settings, macros, transaction->origin.authenticated,
                                         parsed ? &address : NULL));
    if (entry != NULL || (transaction->untagged == UNTAGGED_NOT && !transaction->mixed_models)) {
        const char *folder = model_folder(transaction, arguments[0], buffer);

        serve_with(transaction, folder);
        route = entry != NULL ? open_desk(transaction, entry, folder) : NULL;
    }
    if (settings->routes.count > 0)
        recipients_add(&transaction->recipients, arguments, route);
}

/* The envelope is complete, so the models are known, and with them how to read the message. */
static void begin_content(struct transaction *transaction)
{
    struct reading *shown = transaction->readings;

    if (transaction->start_time != 0)
        return;
    transaction->start_time = g_get_monotonic_time();
    if (shown != NULL && transaction->untagged == UNTAGGED_NOT && !transaction->mixed_models)
        shown->wanted = true;
    readings_start(transaction->readings);
    if (!transaction->mixed_models && transaction_model(transaction) == NULL)
        leave_untagged(transaction, UNTAGGED_NO_MODEL);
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
    readings_feed_header(transaction->readings, name, value);
    if (settings->subject_tag)
        keep_subject(transaction, name, value);
    for (struct desk *desk = transaction->desks; desk != NULL; desk = desk->next)
        routing_note_header(desk->entry, name, value, &desk->facts);
    if (transaction->config->milter.routes.count > 0 && g_ascii_strcasecmp(name, "Received") == 0)
        transaction->returning |= conversation_has_passed(value, &transaction->by_thread);
}

void transaction_body(struct transaction *transaction, const char *bytes, size_t length)
{
    begin_content(transaction);
    readings_feed_body(transaction->readings, bytes, length);
}

bool transaction_decide(struct transaction *transaction, struct verdict *verdict_r)
{
    const struct reading *shown = transaction->readings;

    begin_content(transaction);
    if (transaction->forged_total > FORGED_HEADER_LIMIT) {
        transaction->untagged = UNTAGGED_REJECTED;
        return false;
    }
    readings_finish(transaction->readings, transaction->config);
    if (transaction->mixed_models) {
        verdict_init(verdict_r, transaction->config->verdict.method, DOUBT_MIXED_MODELS, 0);
        return true;
    }
    if (shown != NULL && shown->text != NULL) {
        *verdict_r = shown->verdict;
        return true;
    }
    leave_untagged(transaction, UNTAGGED_NO_MEMORY);
    return false;
}

const struct model *transaction_model(const struct transaction *transaction)
{
    const struct reading *shown = transaction->readings;

    return shown != NULL && shown->held != NULL && !transaction->mixed_models ? shown->held->model
                                                                              : NULL;
}

unsigned transaction_plan_routes(struct transaction *transaction)
{
    for (struct desk *desk = transaction->desks; desk != NULL; desk = desk->next) {
        const struct reading *reading = desk->reading;

        desk->facts.returning |= transaction->returning;
        if (reading->text != NULL) {
            desk->facts.verdict = tag_category(reading->held->model, &reading->verdict);
            desk->facts.thread =
                conversation_category(desk->entry, reading->held->model, reading->text);
        }
        desk->route = routing_decide(desk->entry, &desk->facts);
    }
    return recipients_plan(&transaction->recipients);
}

void transaction_routed(struct transaction *transaction, const struct mta_macros *macros,
                        const char *queue_id)
{
    bool moved = false;

    for (size_t i = 0; i < transaction->recipients.count; i++) {
        const char *target = transaction->recipients.items[i].target;

        if (target != NULL)
            leave_untagged(transaction,
                           audience_of_target(&transaction->config->milter, macros, target));
        moved |= target != NULL;
    }
    for (const struct desk *desk = transaction->desks; desk != NULL; desk = desk->next) {
        conversation_note_route(desk->entry, desk->reading->text, &desk->route);
        transaction->by_thread |= desk->route.basis == ROUTE_THREAD;
    }
    if (moved && queue_id != NULL)
        conversation_note_passage(queue_id, transaction->by_thread);
}

void transaction_end(struct transaction *transaction)
{
    if (transaction->config == NULL)
        return;
    free(transaction->subject);
    readings_free(&transaction->readings);
    recipients_clear(&transaction->recipients);
    while (transaction->desks != NULL) {
        struct desk *desk = transaction->desks;

        transaction->desks = desk->next;
        free(desk);
    }
    in_flight_leave(&transaction->ticket);
    *transaction = (struct transaction){0};
}
