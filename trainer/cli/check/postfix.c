/* Whether Postfix is connected to the milter. */
#include "trainer/cli/check/postfix.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define MILTER_ITEM "{ %s, default_action=accept }"

/* These two are the services that connect to milters. */
static bool is_chrooted(const struct postconf *postconf)
{
    for (size_t i = 0; i < postconf->services->len; i++) {
        const struct service *service = postconf->services->pdata[i];

        if (service->chrooted &&
            (service_runs(service, "smtpd") || service_runs(service, "cleanup")))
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

bool postfix_mentions_milter(const struct postfix *postfix, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text, "{}=, \t\r\n", -1);

    for (char **word = words; *word != NULL; word++) {
        if (names_our_socket(postfix, *word))
            return true;
    }
    return false;
}

void postfix_advise_listing(const struct postfix *postfix, struct service *service,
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
        if (postfix_mentions_milter(postfix, *item) && strstr(*item, "default_action") != NULL)
            return strstr(*item, "accept") != NULL;
    }
    return strcmp(postconf_value(postfix->postconf, NULL, "milter_default_action"), "accept") == 0;
}

/* Returns whether main.cf lists the milter there. Changing `other` mends one that refers to it. */
static bool check_list(const struct postfix *postfix, const char *parameter, const char *other)
{
    const char *list = postconf_value(postfix->postconf, NULL, parameter);

    if (!postfix_mentions_milter(postfix, list)) {
        if (!postconf_refers_to(postfix->postconf, parameter, other)) {
            findings_note("Postfix does not list the milter in %s yet", parameter);
            postfix_advise_listing(postfix, NULL, parameter);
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

/* The milter asks for these macros, of which Postfix has none by itself. */
static void check_macros(struct postconf *postconf)
{
    static const char *const macros[][2] = {
        {"own_domains", "{ own_domains = $mydestination $virtual_mailbox_domains "
                        "$virtual_alias_domains $relay_domains }"},
        {"enable_original_recipient", "enable_original_recipient=$enable_original_recipient"},
    };
    const char *written = postconf_written(postconf, NULL, "milter_macro_defaults");
    g_autoptr(GString) list = g_string_new(written);

    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++) {
        g_autofree char *longer = postconf_join(list->str, macros[i][1]);

        if (strstr(written, macros[i][0]) == NULL)
            g_string_assign(list, longer);
    }
    if (strcmp(list->str, written) == 0)
        return;
    findings_note(
        "Postfix does not yet tell the milter its domains, or whether it is safe to route");
    postconf_advise(postconf, NULL, "milter_macro_defaults", list->str);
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

        if (!service_runs(service, "cleanup") || !service->chrooted ||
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
    check_macros(postconf);
    if (postfix.trusts_this_host)
        findings_note(
            "trusted_clients has 127.0.0.1, so this host's users choose their own headers");
    postfix_check_entrances(&postfix);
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
