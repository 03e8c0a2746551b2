/* Whether all mail passes the milter. Any that does not keeps its sender's forged headers. */
#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "trainer/cli/check/check.h"

#define MILTER_ITEM "{ %s, default_action=accept }"

struct postfix {
    struct postconf *postconf;
    const char *queue;
    bool chrooted;
    const struct endpoint *endpoint;
    const char *item; /* the milter, as a list is to name it */
    bool listed;      /* main.cf has it, so the set-up is thought to be finished */
    bool trusts_this_host;
    struct findings *findings;
};

/* What a service that takes mail in does with it. */
enum entrance {
    ENTRANCE_NONE,
    ENTRANCE_PLAIN,
    ENTRANCE_TO_FILTER, /* content_filter */
    ENTRANCE_TO_PROXY,  /* smtpd_proxy_filter, before which milters see no headers */
    ENTRANCE_LOCAL,     /* only this host can reach it, so a filter may hand mail back there */
};

static bool runs(const struct service *service, const char *command)
{
    return strcmp(service->command, command) == 0;
}

/* These two are the services that connect to milters. */
static bool is_chrooted(const struct postconf *postconf)
{
    for (size_t i = 0; i < postconf->services->len; i++) {
        const struct service *service = postconf->services->pdata[i];

        if (service->chrooted && (runs(service, "smtpd") || runs(service, "cleanup")))
            return true;
    }
    return false;
}

/* The part of `path` below the queue directory, or NULL. */
static const char *within_queue(const char *path, const char *queue)
{
    size_t length = strlen(queue);

    return strncmp(path, queue, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static char *postfix_name(const struct endpoint *endpoint, const char *queue)
{
    if (endpoint->tcp) {
        bool everywhere =
            strcmp(endpoint->host, "0.0.0.0") == 0 || strcmp(endpoint->host, "::") == 0;
        const char *host = everywhere ? "localhost" : endpoint->host;

        return strchr(host, ':') != NULL ? g_strdup_printf("inet:[%s]:%s", host, endpoint->port)
                                         : g_strdup_printf("inet:%s:%s", host, endpoint->port);
    }
    /* A relative name means the same file inside the chroot and outside it. */
    const char *relative = within_queue(endpoint->path, queue);

    return g_strconcat("unix:", relative != NULL ? relative : endpoint->path, NULL);
}

static bool is_this_host(const char *host)
{
    static const char *const names[] = {"localhost", "127.0.0.1", "::1", "0.0.0.0", "::", NULL};

    return g_strv_contains(names, host);
}

static bool names_our_socket(const struct postfix *postfix, const char *name)
{
    const struct endpoint *ours = postfix->endpoint;
    struct endpoint listed;
    struct failure unused;

    if (!endpoint_parse(name, &listed, &unused) || listed.tcp != ours->tcp)
        return false;
    if (ours->tcp)
        return strcmp(listed.port, ours->port) == 0 &&
               (strcmp(listed.host, ours->host) == 0 ||
                (is_this_host(listed.host) && is_this_host(ours->host)));
    if (listed.path[0] == '/' && !postfix->chrooted)
        return strcmp(listed.path, ours->path) == 0;
    return g_strcmp0(listed.path + (listed.path[0] == '/'),
                     within_queue(ours->path, postfix->queue)) == 0;
}

static bool mentions_milter(const struct postfix *postfix, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, "{}=, \t\r\n", -1);

    for (char **word = words; *word != NULL; word++) {
        if (names_our_socket(postfix, *word))
            return true;
    }
    return false;
}

static void advise_listing(const struct postfix *postfix, struct service *service,
                           const char *parameter)
{
    g_autofree char *list =
        postconf_join(postconf_written(postfix->postconf, service, parameter), postfix->item);

    postconf_advise(postfix->postconf, service, parameter, list);
}

static bool accepts_while_down(const struct postfix *postfix, const char *list)
{
    g_auto(GStrv) items = postconf_split(list);

    for (char **item = items; *item != NULL; item++) {
        if (mentions_milter(postfix, *item) && strstr(*item, "default_action") != NULL)
            return strstr(*item, "accept") != NULL;
    }
    return strcmp(postconf_value(postfix->postconf, NULL, "milter_default_action"), "accept") == 0;
}

/* Returns whether main.cf lists the milter there. Changing `other` mends one that refers to it. */
static bool check_list(const struct postfix *postfix, const char *parameter, const char *other)
{
    const char *list = postconf_value(postfix->postconf, NULL, parameter);

    if (!mentions_milter(postfix, list)) {
        if (!postconf_refers_to(postfix->postconf, parameter, other)) {
            findings_note("Postfix does not list the milter in %s yet", parameter);
            advise_listing(postfix, NULL, parameter);
        }
        return false;
    }
    findings_ok("Postfix lists the milter in %s", parameter);
    if (!accepts_while_down(postfix, list)) {
        findings_note("mail would be held up whenever the milter is down");
        findings_advice("in %s, write it as %s", parameter, postfix->item);
    }
    return true;
}

static void report_bypass(const struct postfix *postfix, const struct service *service,
                          const char *cause)
{
    g_autofree char *text = g_strdup_printf("forged headers get through %s/%s: %s", service->name,
                                            service->type, cause);

    if (postfix->listed)
        findings_problem(postfix->findings, EX_CONFIG, "%s", text);
    else
        findings_note("%s", text);
}

/* A rule is a line with those that continue it, or an item of an inline table. */
static char **rules_of(const char *table)
{
    const char *source = strchr(table, ':') != NULL ? strrchr(table, ':') + 1 : table;
    const char *brace = strchr(table, '{');
    g_autofree char *text = NULL;

    if (brace != NULL && !g_str_has_prefix(table, "static:")) {
        text = g_strndup(brace + 1, strlen(brace + 1) - g_str_has_suffix(brace, "}"));
        return postconf_split(text);
    }
    if (!g_file_get_contents(source, &text, NULL, NULL))
        text = g_strdup(table);
    return g_regex_split_simple("\\n(?=\\S)|^\\s*(?:#|if\\b|endif\\b).*", text,
                                G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* A client that one of these tables knows gets that rule's milters, and no others. */
static bool maps_keep_milter(const struct postfix *postfix, const struct service *service)
{
    g_auto(GStrv) tables =
        postconf_split(postconf_value(postfix->postconf, service, "smtpd_milter_maps"));

    for (char **table = tables; runs(service, "smtpd") && *table != NULL; table++) {
        g_auto(GStrv) rules = rules_of(*table);

        for (char **rule = rules; *rule != NULL; rule++) {
            if (*g_strstrip(*rule) != '\0' && !mentions_milter(postfix, *rule))
                return false;
        }
    }
    return true;
}

static bool turns_milters_off(const struct postfix *postfix, const struct service *service)
{
    return postconf_has_word(postconf_value(postfix->postconf, service, "receive_override_options"),
                             "no_milters");
}

static void advise_milters_on(const struct postfix *postfix, struct service *service)
{
    g_auto(GStrv) options =
        postconf_split(postconf_value(postfix->postconf, service, "receive_override_options"));
    g_autoptr(GString) kept = g_string_new(NULL);

    for (char **option = options; *option != NULL; option++) {
        if (g_ascii_strcasecmp(*option, "no_milters") != 0)
            g_string_append_printf(kept, "%s%s", kept->len > 0 ? "," : "", *option);
    }
    postconf_advise(postfix->postconf, service, "receive_override_options", kept->str);
}

/* The service whose own list of milters lacks ours, or NULL. main.cf's lists are tested apart. */
static struct service *own_list_lacks(const struct postfix *postfix, struct service *service,
                                      const char **parameter_r)
{
    const struct postconf *postconf = postfix->postconf;

    *parameter_r = runs(service, "smtpd") ? "smtpd_milters" : "non_smtpd_milters";
    if (!runs(service, "smtpd"))
        service =
            postconf_service(postconf, postconf_value(postconf, service, "cleanup_service_name"));
    if (service == NULL || !postconf_overrides(postconf, service, *parameter_r) ||
        mentions_milter(postfix, postconf_value(postconf, service, *parameter_r)))
        return NULL;
    return service;
}

static bool calls_milter(const struct postfix *postfix, struct service *service)
{
    const char *unused;

    return !turns_milters_off(postfix, service) && maps_keep_milter(postfix, service) &&
           own_list_lacks(postfix, service, &unused) == NULL;
}

static void report_bypasses(const struct postfix *postfix, struct service *service)
{
    const char *parameter;
    struct service *lacking = own_list_lacks(postfix, service, &parameter);

    if (turns_milters_off(postfix, service)) {
        report_bypass(postfix, service, "its receive_override_options has no_milters");
        advise_milters_on(postfix, service);
    }
    if (lacking != NULL) {
        report_bypass(postfix, service, "master.cf gives it milters of its own");
        advise_listing(postfix, lacking, parameter);
    }
    if (!maps_keep_milter(postfix, service)) {
        report_bypass(postfix, service, "smtpd_milter_maps can leave the milter out");
        findings_advice("give every rule there %s, also in place of DISABLE", postfix->item);
    }
}

static enum entrance entrance_of(const struct postconf *postconf, const struct service *service)
{
    if (!runs(service, "smtpd") && !runs(service, "pickup") && !runs(service, "qmqpd"))
        return ENTRANCE_NONE;
    if (runs(service, "smtpd") && *postconf_value(postconf, service, "smtpd_proxy_filter") != '\0')
        return ENTRANCE_TO_PROXY;
    if (*postconf_value(postconf, service, "content_filter") != '\0')
        return ENTRANCE_TO_FILTER;
    if (runs(service, "smtpd") &&
        (strcmp(service->type, "unix") == 0 ||
         g_regex_match_simple("^(\\[?127\\.|localhost:|\\[?::1\\]?:)", service->name, 0, 0)))
        return ENTRANCE_LOCAL;
    return ENTRANCE_PLAIN;
}

/* Filtered mail comes in twice, and need pass the milter only once. */
static void check_entrances(const struct postfix *postfix)
{
    const GPtrArray *services = postfix->postconf->services;
    unsigned count[ENTRANCE_LOCAL + 1] = {0};
    bool after_filter = !postfix->trusts_this_host;

    for (size_t i = 0; i < services->len; i++) {
        enum entrance entrance = entrance_of(postfix->postconf, services->pdata[i]);

        count[entrance]++;
        after_filter &= entrance != ENTRANCE_LOCAL || calls_milter(postfix, services->pdata[i]);
    }
    for (size_t i = 0; i < services->len; i++) {
        struct service *service = services->pdata[i];
        enum entrance entrance = entrance_of(postfix->postconf, service);
        bool before_filter = count[ENTRANCE_TO_FILTER] > 0 && count[ENTRANCE_TO_PROXY] == 0;

        if (entrance == ENTRANCE_TO_PROXY && count[ENTRANCE_LOCAL] == 0) {
            report_bypass(postfix, service, "smtpd_proxy_filter hides the message from milters");
            findings_advice("have the proxy hand mail back to an smtpd on 127.0.0.1 that has "
                            "-o smtpd_proxy_filter=");
        } else if (entrance == ENTRANCE_TO_PROXY && postfix->trusts_this_host) {
            report_bypass(postfix, service, "the milter trusts its smtpd_proxy_filter");
            findings_advice("take this host out of \"trusted_clients\" under \"milter:\"");
        } else if (entrance == ENTRANCE_PLAIN || (entrance == ENTRANCE_LOCAL && !before_filter) ||
                   (entrance == ENTRANCE_TO_FILTER &&
                    (count[ENTRANCE_LOCAL] == 0 || !after_filter))) {
            report_bypasses(postfix, service);
        }
    }
}

/* Before these, cleanup opens milter_header_checks only once it is inside its chroot. */
static bool opens_tables_late(const struct postconf *postconf)
{
    static const char *const faulty[][2] = {{"0", "3.5.16"}, {"3.6", "3.6.6"}, {"3.7", "3.7.1"}};

    for (size_t i = 0; i < G_N_ELEMENTS(faulty); i++) {
        if (postconf_compare_version(postconf, faulty[i][0]) >= 0 &&
            postconf_compare_version(postconf, faulty[i][1]) < 0)
            return true;
    }
    return false;
}

static void check_header_checks(const struct postfix *postfix)
{
    struct postconf *postconf = postfix->postconf;

    for (size_t i = 0; opens_tables_late(postconf) && i < postconf->services->len; i++) {
        const struct service *service = postconf->services->pdata[i];

        if (!runs(service, "cleanup") || !service->chrooted ||
            *postconf_value(postconf, service, "milter_header_checks") == '\0')
            continue;
        findings_problem(postfix->findings, EX_CONFIG,
                         "Postfix %s defers all mail when a chrooted %s has milter_header_checks",
                         postconf_value(postconf, NULL, "mail_version"), service->name);
        findings_command("postconf -F %s/%s/chroot=n", service->name, service->type);
        postconf->advised = true;
    }
}

static bool may_connect(const char *path, struct failure *failure)
{
    return access(path, W_OK) == 0 || errno != EACCES || fail(failure, EX_NOPERM, "denied");
}

static void check_permission(const struct postfix *postfix)
{
    const char *owner = postconf_value(postfix->postconf, NULL, "mail_owner");
    const char *path = postfix->endpoint->path;
    struct account account;
    struct failure failure;

    if (!account_find(owner, &account) || !access_can_try(&account) ||
        access_try(&account, may_connect, path, &failure))
        return;
    findings_problem(postfix->findings, EX_NOPERM, "Postfix's user, %s, may not open %s", owner,
                     path);
    findings_advice("if Postfix was installed after Mailvane: systemctl restart mailvane-milter");
    if (access_advise_on_folders(&account, path))
        return;
    g_autofree char *group = access_group_of(&account);

    findings_advice("set \"socket_group: %s\" and \"socket_mode: 0660\" under \"milter:\", and "
                    "restart the milter",
                    group);
}

static void advise_without_postconf(const struct endpoint *endpoint)
{
    g_autofree char *milter = postfix_name(endpoint, "/var/spool/postfix");
    g_autofree char *item = g_strdup_printf(MILTER_ITEM, milter);
    struct postconf none = {0};

    findings_note("postconf does not answer here; for a Postfix with no other milters:");
    postconf_advise(&none, NULL, "smtpd_milters", item);
    postconf_advise(&none, NULL, "non_smtpd_milters", item);
    findings_advice("# Run this check beside Postfix for the lines that keep category names in.");
}

static bool trusts_this_host(const struct string_list *networks)
{
    struct in6_addr loopback;

    inet_pton(AF_INET6, "::ffff:127.0.0.1", &loopback);
    for (size_t i = 0; i < networks->count; i++) {
        if (network_contains(networks->items[i], &loopback))
            return true;
    }
    return false;
}

static void check_connection(struct postconf *postconf, const struct config *config,
                             const struct endpoint *endpoint, struct findings *findings)
{
    g_autofree char *queue =
        g_canonicalize_filename(postconf_value(postconf, NULL, "queue_directory"), "/");
    g_autofree char *milter = postfix_name(endpoint, queue);
    g_autofree char *item = g_strdup_printf(MILTER_ITEM, milter);
    struct postfix postfix = {
        .postconf = postconf,
        .queue = queue,
        .chrooted = is_chrooted(postconf),
        .endpoint = endpoint,
        .item = item,
        .trusts_this_host = trusts_this_host(&config->milter.trusted_clients),
        .findings = findings,
    };

    if (!endpoint->tcp && postfix.chrooted && within_queue(endpoint->path, queue) == NULL) {
        findings_problem(findings, EX_CONFIG, "Postfix is chrooted, and cannot see %s",
                         endpoint->path);
        findings_advice("set \"socket: unix:%s/mailvane/milter.sock\" under \"milter:\"", queue);
        return;
    }
    if (!endpoint->tcp)
        check_permission(&postfix);
    postfix.listed = check_list(&postfix, "smtpd_milters", "non_smtpd_milters");
    check_list(&postfix, "non_smtpd_milters", "smtpd_milters");
    if (postfix.trusts_this_host)
        findings_note(
            "trusted_clients has 127.0.0.1, so this host's users choose their own headers");
    check_entrances(&postfix);
    check_header_checks(&postfix);
}

void check_postfix(const struct config *config, const struct endpoint *endpoint,
                   struct findings *findings)
{
    struct postconf *postconf = postconf_read();

    if (postconf == NULL) {
        advise_without_postconf(endpoint);
        return;
    }
    check_routing(postconf, &config->milter.routes, findings);
    check_connection(postconf, config, endpoint, findings);
    check_leaks(postconf, config);
    if (postconf->advised)
        findings_command("postfix reload");
    postconf_free(postconf);
}
