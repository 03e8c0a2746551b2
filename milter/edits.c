#include "milter/edits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "milter/log.h"
#include "model/tag/subject_prefix.h"

/* The MTA supplies the CR. */
#define FOLD "\n"

static const char *queue_id_of(SMFICTX *context)
{
    const char *queue_id = smfi_getsymval(context, "i");

    return queue_id != NULL ? queue_id : "NOQUEUE";
}

/* From the last copy down, since Postfix renumbers after each deletion and Sendmail does not. */
static void remove_forged(SMFICTX *context, const struct transaction *transaction)
{
    for (int kind = 0; kind < TAG_KIND_COUNT; kind++) {
        for (unsigned copy = transaction->forged[kind]; copy > 0; copy--) {
            char name[TAG_NAME_SIZE];

            tag_name(&transaction->config->headers, kind, name);
            if (smfi_chgheader(context, name, (int)copy, NULL) != MI_SUCCESS)
                return;
        }
    }
}

struct tagging {
    const struct transaction *transaction;
    const struct verdict *verdict;
};

static bool add_headers(SMFICTX *context, const void *data)
{
    const struct tagging *tagging = data;
    const struct transaction *transaction = tagging->transaction;
    struct tag_header header;

    for (int kind = 0; kind < TAG_KIND_COUNT; kind++) {
        if (!tag_format(&transaction->config->headers, kind, transaction_model(transaction),
                        tagging->verdict, FOLD, &header))
            continue;
        if (kind == TAG_STATUS && transaction->by_thread)
            tag_add_thread_route(&header, FOLD);
        smfi_addheader(context, header.name, header.value);
    }
    return true;
}

static void tag_subject(SMFICTX *context, struct transaction *transaction,
                        const struct verdict *verdict)
{
    const struct model *model = transaction_model(transaction);
    const char *old = transaction->subject != NULL ? transaction->subject : "";
    struct subject_edit edit;
    char *value;

    if (model == NULL || !subject_tag(model, verdict, old, strlen(old), FOLD, &edit) ||
        asprintf(&value, "%s%s", edit.front, old + edit.replaced) < 0)
        return;
    if (transaction->subject == NULL)
        smfi_addheader(context, "Subject", value);
    else /* an empty value would delete the header */
        smfi_chgheader(context, transaction->subject_name, 1, *value != '\0' ? value : " ");
    free(value);
}

static bool add_target(SMFICTX *context, const struct recipient *recipient)
{
    char address[sizeof(struct address) + sizeof("<>")];

    snprintf(address, sizeof(address), "<%s>", recipient->target);
    /* An older MTA can add a recipient, but not its arguments. */
    return (recipient->target_dsn != NULL &&
            smfi_addrcpt_par(context, address, recipient->target_dsn) == MI_SUCCESS) ||
           smfi_addrcpt(context, address) == MI_SUCCESS;
}

/* Removals come first: Postfix may rewrite a target into the old address, and remove both. */
static bool edit_envelope(SMFICTX *context, const void *data)
{
    const struct recipients *list = data;

    for (size_t i = 0; i < list->count; i++) {
        const struct recipient *recipient = &list->items[i];

        if (recipient->remove && smfi_delrcpt(context, recipient->address) != MI_SUCCESS)
            return false;
        if (recipient->short_form != NULL)
            smfi_delrcpt(context, recipient->short_form);
    }
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].target != NULL && !add_target(context, &list->items[i]))
            return false;
    }
    return true;
}

/* Returns how many recipients were replaced. */
static unsigned reroute(SMFICTX *context, struct transaction *transaction)
{
    unsigned moved = transaction_plan_routes(transaction);
    const char *obstacle = NULL;

    if (transaction->recipients.incomplete)
        obstacle = "it has too many recipients";
    /* It keeps one entry for a mailbox that two aliases share, and would remove that. */
    else if (moved > 0 && transaction->origin.forgets_recipients)
        obstacle = "with enable_original_recipient = no, Postfix could lose it";
    else if (moved > 0 &&
             !workarounds_send_together(edit_envelope, context, &transaction->recipients))
        obstacle = "the MTA cannot take the changes to its recipients";
    if (obstacle != NULL) {
        log_warning("%s: not routed: %s", queue_id_of(context), obstacle);
        return 0;
    }
    const struct mta_macros macros = {
        .host_name = smfi_getsymval(context, "j"),
        .own_domains = smfi_getsymval(context, "{own_domains}"),
    };

    transaction_routed(transaction, &macros, smfi_getsymval(context, "i"));
    return moved;
}

/* What the log adds for the few messages that had more done to them. */
static void describe_extras(const struct transaction *transaction, unsigned routed, char *text_r,
                            size_t size)
{
    const struct desk *unusual = transaction->desks;
    size_t length = 0;

    text_r[0] = '\0';
    if (transaction->forged_total > 0)
        length = snprintf(text_r, size, " forged=%u", transaction->forged_total);
    if (transaction->desks == NULL || transaction->untagged == UNTAGGED_REJECTED)
        return;
    length += snprintf(text_r + length, size - length, " routed=%u", routed);
    while (unusual != NULL && unusual->route.basis == ROUTE_VERDICT)
        unusual = unusual->next;
    if (unusual != NULL)
        snprintf(text_r + length, size - length, " route=%s",
                 route_basis_name(unusual->route.basis));
}

/* `verdict` is NULL if there was none. */
static void record(SMFICTX *context, const struct transaction *transaction,
                   const struct verdict *verdict, unsigned routed)
{
    const struct model *model = transaction_model(transaction);
    const char *queue_id = queue_id_of(context);
    gint64 elapsed = g_get_monotonic_time() - transaction->start_time;
    bool tagged = transaction->untagged == UNTAGGED_NOT;
    const char *untagged = tagged ? "" : untagged_name(transaction->untagged);
    char quoted[QUOTED_NAME_SIZE];
    char extras[64];

    describe_extras(transaction, routed, extras, sizeof(extras));
    if (verdict == NULL) {
        log_info("%s: untagged=%s time=%.2fms%s", queue_id, untagged, elapsed / 1e3, extras);
    } else {
        bool sure = verdict->doubt == DOUBT_NONE;

        log_info("%s: category=%s confidence=%.2f%s%s%s%s time=%.2fms model=%s%s", queue_id,
                 log_quote(tag_category(model, verdict), quoted, sizeof(quoted)),
                 verdict->confidence,
                 sure ? "" : " reason=", sure ? "" : doubt_name(verdict->doubt),
                 tagged ? "" : " untagged=", untagged, elapsed / 1e3,
                 model != NULL ? model_id(model) : "none", extras);
    }
    if (tagged)
        metrics_count_tagged(tag_category(model, verdict), elapsed);
    else
        metrics_count_untagged(transaction->untagged);
    metrics_count(EVENT_FORGED_HEADER, transaction->forged_total);
    metrics_count(EVENT_ROUTED_RECIPIENT, routed);
}

sfsistat edits_apply(SMFICTX *context, struct transaction *transaction)
{
    struct verdict verdict;
    const struct tagging tagging = {transaction, &verdict};
    bool decided = transaction_decide(transaction, &verdict);
    unsigned routed = 0;

    if (transaction->untagged == UNTAGGED_REJECTED) {
        smfi_setreply(context, "550", "5.7.1", "Too many forged classification headers");
        record(context, transaction, NULL, 0);
        return SMFIS_REJECT;
    }
    /* First, since a route may lead to someone who is not to see the headers. */
    if (transaction->desks != NULL)
        routed = reroute(context, transaction);
    /* Before ours are added, or the indexes would count them. */
    remove_forged(context, transaction);
    if (transaction->untagged == UNTAGGED_NOT) {
        if (transaction->config->headers.subject_tag)
            tag_subject(context, transaction, &verdict);
        /* Together, so that the MTA wakes once; but the votes may be too long for that. */
        if (!workarounds_send_together(add_headers, context, &tagging))
            add_headers(context, &tagging);
    }
    record(context, transaction, decided ? &verdict : NULL, routed);
    return SMFIS_CONTINUE;
}
