#include "milter/edits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "milter/log.h"
#include "model/tag/subject_prefix.h"

/* The MTA supplies the CR. */
#define FOLD "\n"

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

static void add_headers(SMFICTX *context, const struct transaction *transaction,
                        const struct verdict *verdict)
{
    struct tag_header header;

    for (int kind = 0; kind < TAG_KIND_COUNT; kind++) {
        if (tag_format(&transaction->config->headers, kind, transaction_model(transaction), verdict,
                       FOLD, &header))
            smfi_addheader(context, header.name, header.value);
    }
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
    const char *target = recipient->target;
    char address[sizeof(struct address) + sizeof("<>")];

    snprintf(address, sizeof(address), *target == '<' ? "%s" : "<%s>", target);
    /* An older MTA can add a recipient, but not its arguments. */
    return (recipient->dsn != NULL &&
            smfi_addrcpt_par(context, address, recipient->dsn) == MI_SUCCESS) ||
           smfi_addrcpt(context, address) == MI_SUCCESS;
}

/* Nobody is removed until every new recipient is in. Returns how many were replaced. */
static unsigned reroute(SMFICTX *context, struct recipient_list *list, const char *category)
{
    unsigned replaced = 0;

    routes_plan(list, category);
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].add_target && !add_target(context, &list->items[i]))
            return 0;
    }
    for (size_t i = 0; i < list->count; i++) {
        const struct recipient *recipient = &list->items[i];

        if (recipient->remove && smfi_delrcpt(context, recipient->address) == MI_SUCCESS)
            replaced++;
        if (recipient->short_form != NULL)
            smfi_delrcpt(context, recipient->short_form);
    }
    return replaced;
}

/* What the log adds for the few messages that had more done to them. */
static void describe_extras(const struct transaction *transaction, unsigned routed, char *text_r,
                            size_t size)
{
    size_t length = 0;

    text_r[0] = '\0';
    if (transaction->forged_total > 0)
        length = snprintf(text_r, size, " forged=%u", transaction->forged_total);
    if (transaction->routed)
        snprintf(text_r + length, size - length, " routed=%u", routed);
}

/* `verdict` is NULL if there was none. */
static void record(SMFICTX *context, const struct transaction *transaction,
                   const struct verdict *verdict, unsigned routed)
{
    const struct model *model = transaction_model(transaction);
    const char *queue_id = smfi_getsymval(context, "i");
    gint64 elapsed = g_get_monotonic_time() - transaction->start_time;
    bool tagged = transaction->untagged == UNTAGGED_NOT;
    const char *untagged = tagged ? "" : untagged_name(transaction->untagged);
    char quoted[QUOTED_NAME_SIZE];
    char extras[64];

    if (queue_id == NULL)
        queue_id = "NOQUEUE";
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
    bool decided = transaction_decide(transaction, &verdict);
    unsigned routed = 0;

    if (transaction->untagged == UNTAGGED_REJECTED) {
        smfi_setreply(context, "550", "5.7.1", "Too many forged classification headers");
        record(context, transaction, NULL, 0);
        return SMFIS_REJECT;
    }
    /* Before ours are added, or the indexes would count them. */
    remove_forged(context, transaction);
    if (transaction->untagged == UNTAGGED_NOT) {
        if (transaction->config->headers.subject_tag)
            tag_subject(context, transaction, &verdict);
        add_headers(context, transaction, &verdict);
    }
    if (decided && transaction->routed && verdict.doubt == DOUBT_NONE)
        routed = reroute(context, &transaction->recipients,
                         tag_category(transaction_model(transaction), &verdict));
    record(context, transaction, decided ? &verdict : NULL, routed);
    return SMFIS_CONTINUE;
}
