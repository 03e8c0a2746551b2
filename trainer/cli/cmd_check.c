/* mailvane check: tests the configuration, the models and the socket, and says how to mend them. */
#include <errno.h>
#include <grp.h>
#include <unistd.h>

#include "trainer/cli/check/check.h"
#include "trainer/cli/command.h"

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

static bool run(const struct invocation *invocation, struct failure *failure)
{
    const struct config *config = invocation->config;
    const char *socket = command_option(invocation, "socket");
    struct findings findings = {0};
    struct endpoint endpoint;
    struct account account;

    if (!endpoint_parse(socket != NULL ? socket : config->milter.socket, &endpoint, failure))
        return false;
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
    check_postfix(&endpoint, config->milter.routes.count > 0, &findings);
    return findings.problems == 0 || fail(failure, findings.status, "%u problem%s found",
                                          findings.problems, findings.problems == 1 ? "" : "s");
}

const struct command cmd_check = {
    .name = "check",
    .summary = "test the configuration, the models and the socket",
    .description = "Tests the configuration, every model and the milter's socket, and says how to\n"
                   "mend what it finds. It prints the postconf lines that add the milter to those\n"
                   "that Postfix already has, and changes nothing itself. Run it as root to learn\n"
                   "what the milter's user and Postfix's can reach.\n",
    .shared = OPTION_MODEL | OPTION_VERDICT,
    .options = {{"socket", "SOCKET", "the milter's, as unix:PATH or inet:HOST:PORT"}},
    .installed = INSTALLED_ALWAYS,
    .run = run,
};
