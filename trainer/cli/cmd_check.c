/* mailvane check: tests the configuration, the models and the socket, and says how to mend them. */
#include <errno.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include "trainer/cli/check/check.h"
#include "trainer/cli/command.h"

#define START_ADVICE "start the milter: systemctl start mailvane-milter"

static void check_group(const char *key, const char *name, struct findings *findings)
{
    if (name != NULL && getgrnam(name) == NULL) {
        findings_problem(findings, EX_NOUSER, "%s: there is no group \"%s\"", key, name);
        findings_advice("correct the name, or make the group with addgroup --system");
    }
}

/* False if there is nobody in particular to try things as. */
static bool find_milter_user(const struct config *config, struct account *account_r,
                             struct findings *findings)
{
    const char *name = config->milter.user;

    if (name == NULL) {
        /* Its unit runs the milter as this user, with the installed file. */
        if (g_strcmp0(config->path, config_installed_path()) != 0 ||
            !account_find(PACKAGED_USER, account_r))
            return false;
    } else if (!account_find(name, account_r)) {
        findings_problem(findings, EX_NOUSER, "milter.user: there is no user \"%s\"", name);
        findings_advice("correct the name, or make the user with adduser --system --group");
        return false;
    }
    if (!access_can_try(account_r))
        findings_note("only root can test what the milter's user, %s, may read", account_r->name);
    return access_can_try(account_r);
}

static bool may_write(const char *folder, struct failure *failure)
{
    return access(folder, W_OK | X_OK) == 0 || fail(failure, EX_NOPERM, "%s", g_strerror(errno));
}

static void check_metrics(const char *path, const struct account *milter, struct findings *findings)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct failure failure;

    if (access_try(milter, may_write, folder, &failure))
        return;
    findings_problem(findings, EX_CANTCREAT, "%s cannot write metrics in %s: %s", milter->name,
                     folder, failure.text);
    findings_advice("let that user write there, or correct \"metrics_file\" under \"milter:\"");
}

static void check_idle_path(const char *path, int error, struct findings *findings)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct stat status;

    if (error == ENOENT) {
        findings_note("nothing listens on %s yet", path);
        findings_advice(START_ADVICE);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
            findings_advice("without systemd, first make %s and let the milter write there",
                            folder);
    } else if (error == EACCES) {
        findings_note("you may not connect to %s; run this check as root", path);
    } else if (stat(path, &status) == 0 && !S_ISSOCK(status.st_mode)) {
        findings_problem(findings, EX_CONFIG, "%s is not a socket", path);
        findings_advice("move it away, or correct \"socket\" under \"milter:\"");
    } else if (error == ECONNREFUSED) {
        findings_problem(findings, EX_UNAVAILABLE, "%s is stale: its milter has died", path);
        findings_advice(START_ADVICE);
    } else {
        findings_problem(findings, EX_UNAVAILABLE, "socket %s: %s", path, g_strerror(error));
        findings_advice("correct \"socket\" under \"milter:\", or restart the milter");
    }
}

static void check_socket(const struct endpoint *endpoint, struct findings *findings)
{
    union socket_address address;
    struct failure failure;
    socklen_t length = endpoint_resolve(endpoint, &address, &failure);

    if (length == 0) {
        findings_problem(findings, failure.status, "%s", failure.text);
        findings_advice("correct \"socket\" under \"milter:\"");
        return;
    }
    int error = endpoint_probe(&address, length);

    if (error == 0 && endpoint->tcp) {
        findings_ok("port %s of %s answers", endpoint->port, endpoint->host);
    } else if (error == 0) {
        findings_ok("socket %s answers", endpoint->path);
    } else if (endpoint->tcp) {
        findings_note("nothing listens on port %s of %s yet: %s", endpoint->port, endpoint->host,
                      g_strerror(error));
        findings_advice(START_ADVICE);
    } else {
        check_idle_path(endpoint->path, error, findings);
    }
}

static bool check_set_up(const struct invocation *invocation, struct failure *failure)
{
    const struct config *config = invocation->config;
    const char *socket = command_option(invocation, "socket");
    struct findings findings = {0};
    struct endpoint endpoint;
    struct account account;

    if (!endpoint_parse(socket != NULL ? socket : config->milter.socket, &endpoint, failure))
        return false;
    if (command_option(invocation, "script") != NULL)
        findings_write_script();
    if (config->path != NULL)
        findings_ok("configuration %s", config->path);
    else
        findings_ok("there is no %s, so the defaults apply", config_installed_path());
    check_group("milter.socket_group", config->milter.socket_group, &findings);
    check_group("training.group", config->training.group, &findings);
    const struct account *milter = find_milter_user(config, &account, &findings) ? &account : NULL;

    if (milter != NULL && config->milter.metrics_file != NULL)
        check_metrics(config->milter.metrics_file, milter, &findings);
    check_models(config, milter, &findings);
    check_socket(&endpoint, &findings);
    check_postfix(config, &endpoint, &findings);
    return findings.problems == 0 || fail(failure, findings.status, "%u problem%s found",
                                          findings.problems, findings.problems == 1 ? "" : "s");
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    struct string_list recipients = command_option_list(invocation, "recipient");

    if (invocation->operand_count == 0 && recipients.count == 0)
        return check_set_up(invocation, failure);
    if (command_option(invocation, "script") != NULL)
        return fail(failure, EX_USAGE, "--script does not go with a message");
    return check_messages(invocation->config, recipients, (const char *const *)invocation->operands,
                          failure);
}

const struct command cmd_check = {
    .name = "check",
    .operands = "[MESSAGE...]",
    .summary = "test the set-up, or try a message against it",
    .description =
        "Tests the configuration, every model, the milter's socket and Postfix, and says\n"
        "how to mend what it finds. It prints the commands that finish setting Postfix\n"
        "up, and changes nothing itself. Run it as root to learn what other users can\n"
        "reach. Given a message, it shows instead which model, verdict and route each\n"
        "recipient would get, and why.\n",
    .shared = OPTION_MODEL | OPTION_VERDICT,
    .options = {{"socket", "SOCKET", "the milter's, as unix:PATH or inet:HOST:PORT"},
                {"script", NULL, "print only the commands for Postfix, for sh"},
                {"recipient", "ADDRESS", "in place of To and Cc; may be repeated"}},
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_ALWAYS,
    .run = run,
};
