/*
 * The milter cannot know of mail that is forwarded or quoted after it has passed. So Postfix's SMTP
 * client is to drop our headers, and a cleanup service of their own is to take them out of bounces
 * and receipts. Neither touches the body of anyone's message, which may be signed.
 */
#include <string.h>

#include "trainer/cli/check/check.h"

#define HEADER_CHECKS "smtp_header_checks"
#define NESTED_CHECKS "smtp_nested_header_checks"
#define FILTER_CLASSES "internal_mail_filter_classes"
#define RULES "mailvane_checks"
#define NOTICE_CLEANUP "notice-cleanup"
#define INWARD "inward"

/* A folded line of Votes or Status, which is all that a rule sees of a header quoted as text. */
#define FOLDED_RULE "/^ ((.*; )?(imcm|sr|model|route)=|.*=[0-9]+,?$|.*=[?]UTF-8[?]B[?])/"

struct outlet {
    struct postconf *postconf;
    const struct config *config;
    char header[TAG_NAME_SIZE]; /* the Category's name */
    const struct service *exit; /* default_transport's */
    GPtrArray *inward; /* the SMTP clients that lead to the site's own filters and stores */
    bool noted;
    bool rules_advised;
    bool copy_advised;
};

static bool strips(const struct outlet *outlet, const char *tables)
{
    g_autofree char *line = g_strconcat(outlet->header, ": name", NULL);
    g_autofree char *action = postconf_look_up(outlet->postconf, tables, line);

    return action != NULL && g_regex_match_simple("^(?i)(IGNORE|STRIP)\\b", action, G_REGEX_RAW, 0);
}

static char *escape_dollars(const char *value)
{
    GString *escaped = g_string_new(value);

    g_string_replace(escaped, "$", "$$", 0);
    return g_string_free(escaped, FALSE);
}

/* The tables of one of main.cf's lists that leave our headers alone. */
static char *other_tables(const struct outlet *outlet, const char *parameter)
{
    g_auto(GStrv) tables = postconf_split(postconf_value(outlet->postconf, NULL, parameter));
    g_autoptr(GString) others = g_string_new(NULL);

    for (char **table = tables; *table != NULL; table++) {
        if (!strips(outlet, *table))
            g_string_append_printf(others, "%s%s", others->len > 0 ? "," : "", *table);
    }
    return escape_dollars(others->str);
}

static void explain(struct outlet *outlet, const char *comment)
{
    if (!outlet->noted)
        findings_note("Postfix is not yet set up to keep category names on this site");
    outlet->noted = true;
    findings_advice("# %s", comment);
}

static void advise_rules(struct outlet *outlet)
{
    int stem = (int)(strlen(outlet->header) - strlen("Category"));
    g_autofree char *rule = g_strdup_printf("/^%.*s/ IGNORE", stem, outlet->header);
    g_autofree char *table = NULL;

    if (outlet->rules_advised)
        return;
    outlet->rules_advised = true;
    explain(outlet, "The rules that match our headers. By themselves they do nothing.");
    if (postconf_compare_version(outlet->postconf, "3.7") >= 0) {
        table = g_strdup_printf("regexp:{ {%s}, {" FOLDED_RULE " IGNORE} }", rule);
    } else {
        g_autofree char *file = g_build_filename(
            postconf_value(outlet->postconf, NULL, "config_directory"), RULES, NULL);
        g_autofree char *word = findings_shell_word(file);

        findings_command("printf '%%s\\n' '%s' '" FOLDED_RULE " IGNORE' >%s", rule, word);
        table = g_strconcat("regexp:", file, NULL);
    }
    g_autofree char *value = escape_dollars(table);

    postconf_advise(outlet->postconf, NULL, RULES, value);
}

/* Ours come first, since the first rule that matches decides. */
static char *with_rules(const struct outlet *outlet, const struct service *service,
                        const char *parameter)
{
    return postconf_join("$" RULES, postconf_written(outlet->postconf, service, parameter));
}

static void advise_stripping(struct outlet *outlet, struct service *service)
{
    g_autofree char *tables = with_rules(outlet, service, HEADER_CHECKS);

    advise_rules(outlet);
    explain(outlet, "Drop them from mail that leaves by SMTP, such as forwards.");
    explain(outlet, "Cost: a list's subscribers elsewhere do not get them either.");
    postconf_advise(outlet->postconf, service, HEADER_CHECKS, tables);
}

static void spare(struct outlet *outlet, struct service *client)
{
    if (g_ptr_array_find(outlet->inward, client, NULL))
        return;
    g_ptr_array_add(outlet->inward, client);
    if (postconf_overrides(outlet->postconf, client, HEADER_CHECKS))
        return;
    g_autofree char *others = other_tables(outlet, HEADER_CHECKS);

    explain(outlet,
            "Keep them on the way to your own filter or store. Cost: it must not leak them.");
    postconf_advise(outlet->postconf, client, HEADER_CHECKS, others);
}

/* A transport that shares its service with outgoing mail gets a copy of that service. */
static void spare_parameter(struct outlet *outlet, struct service *owner, const char *parameter)
{
    const char *transport = postconf_value(outlet->postconf, owner, parameter);
    struct service *client = postconf_service(outlet->postconf, transport);

    if (!service_runs(client, "smtp") ||
        (owner != NULL && !postconf_overrides(outlet->postconf, owner, parameter)))
        return;
    if (client != outlet->exit) {
        spare(outlet, client);
        return;
    }
    g_autofree char *others = other_tables(outlet, HEADER_CHECKS);
    g_autofree char *option = g_strdup_printf("-o { " HEADER_CHECKS " = %s }", others);
    g_autofree char *moved = g_strconcat(INWARD, transport + strlen(client->name), NULL);

    explain(outlet, "Keep them on the way to your own filter or store. Cost: one more service.");
    if (!outlet->copy_advised)
        postconf_advise_copy(outlet->postconf, client, INWARD, option);
    outlet->copy_advised = true;
    postconf_advise(outlet->postconf, owner, parameter, moved);
}

static void spare_domain(struct outlet *outlet, const char *pattern)
{
    const char *domain = strchr(pattern, '@') != NULL ? strrchr(pattern, '@') + 1 : pattern;
    g_autofree char *transport = postconf_look_up(
        outlet->postconf, postconf_value(outlet->postconf, NULL, "transport_maps"), domain);
    struct service *client =
        transport != NULL ? postconf_service(outlet->postconf, transport) : NULL;

    if (client == NULL || !service_runs(client, "smtp"))
        return;
    if (client != outlet->exit) {
        spare(outlet, client);
        return;
    }
    g_autofree char *comment = g_strdup_printf(
        "transport_maps sends %s the way out, untagged: write relay: there in place of %s:", domain,
        client->name);

    explain(outlet, comment);
}

static void spare_own_transports(struct outlet *outlet)
{
    static const char *const parameters[] = {
        "content_filter",    "local_transport",    "virtual_transport",
        "mailbox_transport", "fallback_transport",
    };
    const struct string_list *recipients = &outlet->config->milter.recipients;
    GPtrArray *services = outlet->postconf->services;
    g_auto(GStrv) relayed = postconf_split(postconf_value(outlet->postconf, NULL, "relay_domains"));

    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
        spare_parameter(outlet, NULL, parameters[i]);
        for (size_t j = 0; j < services->len; j++)
            spare_parameter(outlet, services->pdata[j], parameters[i]);
    }
    for (size_t i = 0; i < services->len; i++) {
        if (services->pdata[i] != outlet->exit &&
            postconf_feeds_filter(outlet->postconf, services->pdata[i]))
            spare(outlet, services->pdata[i]);
    }
    if (*relayed != NULL)
        spare_parameter(outlet, NULL, "relay_transport");
    for (char **domain = relayed; recipients->count == 0 && *domain != NULL; domain++)
        spare_domain(outlet, *domain);
    for (size_t i = 0; i < recipients->count; i++)
        spare_domain(outlet, recipients->items[i]);
}

static void check_clients(struct outlet *outlet)
{
    struct postconf *postconf = outlet->postconf;

    if (!strips(outlet, postconf_value(postconf, NULL, HEADER_CHECKS)))
        advise_stripping(outlet, NULL);
    spare_own_transports(outlet);
    for (size_t i = 0; i < postconf->services->len; i++) {
        struct service *client = postconf->services->pdata[i];
        const char *tables = postconf_value(postconf, client, HEADER_CHECKS);

        /* An empty override is how the operator spares a transport that only a table names. */
        if (service_runs(client, "smtp") && postconf_overrides(postconf, client, HEADER_CHECKS) &&
            !g_ptr_array_find(outlet->inward, client, NULL) &&
            (*tables != '\0' || client == outlet->exit) && !strips(outlet, tables))
            advise_stripping(outlet, client);
    }
    if (strips(outlet, postconf_value(postconf, NULL, NESTED_CHECKS)) ||
        postconf_refers_to(postconf, NESTED_CHECKS, HEADER_CHECKS)) {
        g_autofree char *others = other_tables(outlet, NESTED_CHECKS);

        explain(outlet, "Leave attached messages alone: editing them breaks DKIM signatures.");
        postconf_advise(postconf, NULL, NESTED_CHECKS, others);
    }
}

/* Postfix checks its own notices only if told to, and then with every check and milter. */
static void advise_cleanup(struct outlet *outlet, const struct service *cleanup, bool filtered)
{
    g_autofree char *nested = with_rules(outlet, cleanup, "nested_header_checks");
    g_autofree char *body = with_rules(outlet, cleanup, "body_checks");
    g_autofree char *options =
        filtered ? g_strdup_printf("-o { nested_header_checks = %s } -o { body_checks = %s }"
                                   " -o body_checks_size_limit=0",
                                   nested, body)
                 : g_strdup("-o nested_header_checks=$" RULES " -o body_checks=$" RULES
                            " -o body_checks_size_limit=0 -o header_checks= -o mime_header_checks="
                            " -o non_smtpd_milters=");

    advise_rules(outlet);
    explain(outlet, "Drop them from what bounces, delay warnings and delivery receipts quote.");
    explain(outlet, "Cost: one more service, and a quoted line that looks like ours goes too.");
    postconf_advise_copy(outlet->postconf, cleanup, NOTICE_CLEANUP, options);
}

static void check_notices(struct outlet *outlet)
{
    struct postconf *postconf = outlet->postconf;
    g_autoptr(GString) overrides = g_string_new(NULL);
    bool unfiltered = false;

    for (size_t i = 0; i < postconf->services->len; i++) {
        struct service *writer = postconf->services->pdata[i];
        const struct service *cleanup =
            postconf_service(postconf, postconf_value(postconf, writer, "cleanup_service_name"));
        const char *classes = postconf_value(postconf, writer, FILTER_CLASSES);
        bool filtered = postconf_has_word(classes, "bounce");

        if (!service_runs(writer, "bounce") || cleanup == NULL ||
            (filtered && strips(outlet, postconf_value(postconf, cleanup, "body_checks")) &&
             strips(outlet, postconf_value(postconf, cleanup, "nested_header_checks"))))
            continue;
        if (overrides->len == 0)
            advise_cleanup(outlet, cleanup, filtered);
        g_autofree char *name = findings_shell_word(writer->name);

        g_string_append_printf(overrides, " %s/unix/cleanup_service_name=" NOTICE_CLEANUP, name);
        if (!filtered && postconf_overrides(postconf, writer, FILTER_CLASSES))
            g_string_append_printf(overrides, " %s/unix/" FILTER_CLASSES "=bounce", name);
        unfiltered |= !filtered;
    }
    if (overrides->len > 0)
        findings_command("postconf -P%s", overrides->str);
    if (unfiltered) {
        g_autofree char *classes =
            postconf_join(postconf_written(postconf, NULL, FILTER_CLASSES), "bounce");

        postconf_advise(postconf, NULL, FILTER_CLASSES, classes);
    }
}

void check_leaks(struct postconf *postconf, const struct config *config)
{
    g_autoptr(GPtrArray) inward = g_ptr_array_new();
    struct outlet outlet = {
        .postconf = postconf,
        .config = config,
        .exit = postconf_service(postconf, postconf_value(postconf, NULL, "default_transport")),
        .inward = inward,
    };
    bool sends = false;

    for (size_t i = 0; i < postconf->services->len; i++)
        sends |= service_runs(postconf->services->pdata[i], "smtp");
    if (!sends)
        return;
    tag_name(&config->headers, TAG_CATEGORY, outlet.header);
    check_clients(&outlet);
    check_notices(&outlet);
    if (!outlet.noted)
        findings_ok("Postfix drops our headers from the mail and the notices that leave");
}
