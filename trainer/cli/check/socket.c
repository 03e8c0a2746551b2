#include <errno.h>
#include <sys/stat.h>

#include "trainer/cli/check/check.h"

#define START_ADVICE "start the milter: systemctl start mailvane-milter"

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

void check_socket(const struct endpoint *endpoint, struct findings *findings)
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
