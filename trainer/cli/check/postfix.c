#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "trainer/cli/check/check.h"

#define ACCEPT "default_action=accept"

struct postfix {
    const char *postconf;
    const char *queue;
    bool chrooted;
    const struct endpoint *endpoint;
    const char *milter; /* our socket, as Postfix is to name it */
};

/* One call's output, or NULL. Like any Postfix command, it heeds $MAIL_CONFIG. */
static char *ask(const char *postconf, const char *option, const char *parameter)
{
    const char *argv[] = {postconf, option, parameter, NULL};
    g_autofree char *output = NULL;
    int status;

    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output,
                      NULL, &status, NULL) ||
        status != 0)
        return NULL;
    return g_strstrip(g_steal_pointer(&output));
}

/* These two are the services that connect to milters. */
static bool is_chrooted(const char *postconf)
{
    g_autofree char *services = ask(postconf, "-M", NULL);

    return services != NULL && g_regex_match_simple("^(\\S+ +){4}y +(\\S+ +){2}(smtpd|cleanup)\\b",
                                                    services, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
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

/* Our item of a list such as "inet:host:1, { unix:path, name=value }", or NULL. */
static char *find_ours(const struct postfix *postfix, const char *list)
{
    g_autoptr(GRegex) items =
        g_regex_new("\\{\\s*([^\\s,{}]+)[^}]*\\}|[^\\s,{}]+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(items, list, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);

        if (names_our_socket(postfix, name))
            return g_match_info_fetch(match, 0);
    }
    return NULL;
}

static void check_default_action(const struct postfix *postfix, const char *parameter,
                                 const char *item)
{
    g_autofree char *action = ask(postfix->postconf, "-xh", "milter_default_action");
    bool accepts = strstr(item, "default_action") != NULL ? strstr(item, "accept") != NULL
                                                          : g_strcmp0(action, "accept") == 0;

    findings_ok("Postfix lists the milter in %s", parameter);
    if (!accepts) {
        findings_note("mail would be held up whenever the milter is down");
        findings_advice("in %s, write it as { %s, " ACCEPT " }", parameter, postfix->milter);
    }
}

static void print_postconf_line(const char *parameter, const char *listed, const char *milter)
{
    bool separated = *listed == '\0' || g_str_has_suffix(listed, ",");
    g_autofree char *setting =
        g_strdup_printf("%s = %s%s%s{ %s, " ACCEPT " }", parameter, listed, separated ? "" : ",",
                        *listed == '\0' ? "" : " ", milter);
    g_autofree char *word = findings_shell_word(setting);

    findings_advice("postconf -e %s", word);
}

/* Returns whether the parameter lacks the milter. Changing `other` mends one that refers to it. */
static bool check_list(const struct postfix *postfix, const char *parameter, const char *other)
{
    g_autofree char *expanded = ask(postfix->postconf, "-xh", parameter);
    g_autofree char *written = ask(postfix->postconf, "-h", parameter);
    g_autofree char *reference = g_strdup_printf("\\$[{(]?%s\\b", other);
    g_autofree char *item = expanded == NULL ? NULL : find_ours(postfix, expanded);

    if (item != NULL) {
        check_default_action(postfix, parameter, item);
        return false;
    }
    if (written != NULL && !g_regex_match_simple(reference, written, G_REGEX_RAW, 0)) {
        findings_note("Postfix does not list the milter in %s yet", parameter);
        print_postconf_line(parameter, written, postfix->milter);
    }
    return true;
}

static bool may_connect(const char *path, struct failure *failure)
{
    return access(path, W_OK) == 0 || errno != EACCES || fail(failure, EX_NOPERM, "denied");
}

static void check_permission(const struct postfix *postfix, struct findings *findings)
{
    g_autofree char *owner = ask(postfix->postconf, "-xh", "mail_owner");
    const char *path = postfix->endpoint->path;
    struct account account;
    struct failure failure;

    if (owner == NULL || !account_find(owner, &account) || !access_can_try(&account) ||
        access_try(&account, may_connect, path, &failure))
        return;
    findings_problem(findings, EX_NOPERM, "Postfix's user, %s, may not open %s", owner, path);
    if (access_advise_on_folders(&account, path))
        return;
    g_autofree char *group = access_group_of(&account);

    findings_advice("set \"socket_group: %s\" and \"socket_mode: 0660\" under \"milter:\", and "
                    "restart the milter",
                    group);
}

static char *find_postconf(void)
{
    char *on_path = g_find_program_in_path("postconf");

    return on_path != NULL ? on_path : g_find_program_in_path("/usr/sbin/postconf");
}

static void advise_without_postconf(const struct endpoint *endpoint)
{
    g_autofree char *milter = postfix_name(endpoint, "/var/spool/postfix");

    findings_note("postconf does not answer here; for a Postfix with no other milters:");
    print_postconf_line("smtpd_milters", "", milter);
    print_postconf_line("non_smtpd_milters", "", milter);
}

static void check_routes(const char *postconf, struct findings *findings)
{
    g_autofree char *kept = ask(postconf, "-xh", "enable_original_recipient");

    if (kept != NULL && g_ascii_strcasecmp(kept, "no") == 0) {
        findings_problem(findings, EX_CONFIG,
                         "with enable_original_recipient off, milter.routes can lose mail");
        findings_advice("postconf -e 'enable_original_recipient = yes'");
    }
}

void check_postfix(const struct endpoint *endpoint, bool routes, struct findings *findings)
{
    g_autofree char *postconf = find_postconf();
    g_autofree char *written = postconf == NULL ? NULL : ask(postconf, "-xh", "queue_directory");

    if (written == NULL) {
        advise_without_postconf(endpoint);
        return;
    }
    g_autofree char *queue = g_canonicalize_filename(written, "/");
    g_autofree char *milter = postfix_name(endpoint, queue);
    const struct postfix postfix = {postconf, queue, is_chrooted(postconf), endpoint, milter};

    if (routes)
        check_routes(postconf, findings);
    if (!endpoint->tcp && postfix.chrooted && within_queue(endpoint->path, queue) == NULL) {
        findings_problem(findings, EX_CONFIG, "Postfix is chrooted, and cannot see %s",
                         endpoint->path);
        findings_advice("set \"socket: unix:%s/mailvane/milter.sock\" under \"milter:\"", queue);
        return;
    }
    if (!endpoint->tcp)
        check_permission(&postfix, findings);
    bool smtpd_lacks = check_list(&postfix, "smtpd_milters", "non_smtpd_milters");

    if (check_list(&postfix, "non_smtpd_milters", "smtpd_milters") || smtpd_lacks)
        findings_advice("postfix reload");
}
