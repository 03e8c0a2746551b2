#include "milter/listener.h"

#include <errno.h>
#include <glib.h>
#include <netdb.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "milter/errand.h"
#include "milter/workarounds.h"

static union socket_address our_address;
static socklen_t our_address_length;
static struct stat our_socket;
static atomic_bool ended;

static bool listen_on(char *connection)
{
    return smfi_setconn(connection) == MI_SUCCESS && smfi_opensocket(false) == MI_SUCCESS;
}

static bool remove_stale(const union socket_address *address, struct failure *failure)
{
    const char *path = address->local.sun_path;
    struct stat status;
    int error;

    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return fail(failure, EX_CANTCREAT, "%s exists and is not a socket", path);
    error = endpoint_probe(address, sizeof(address->local));
    if (error == 0 || error == EAGAIN)
        return fail(failure, EX_UNAVAILABLE, "another program is listening on %s", path);
    if (error != ECONNREFUSED)
        return fail(failure, EX_UNAVAILABLE, "cannot tell whether %s is in use: %s", path,
                    strerror(error));
    return unlink(path) == 0 || fail(failure, EX_CANTCREAT, "cannot remove the stale socket %s: %s",
                                     path, strerror(errno));
}

/* A folder under /run is gone after each boot. The socket's own mode decides who may connect. */
static bool make_folder(const char *path, const struct socket_access *access,
                        struct failure *failure)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (mkdir(folder, 0755) == 0 ? lchown(folder, access->owner, access->group) == 0
                                 : errno == EEXIST)
        return true;
    return fail(failure, EX_CANTCREAT, "cannot make the socket's folder %s: %s", folder,
                strerror(errno));
}

static bool open_unix(const union socket_address *address, const struct socket_access *access,
                      struct failure *failure)
{
    const char *path = address->local.sun_path;
    g_autofree char *connection = g_strconcat("unix:", path, NULL);
    mode_t usual_mask;
    bool listening;

    if (!make_folder(path, access, failure) || !remove_stale(address, failure))
        return false;
    /* chmod() afterwards would follow a link that the folder's owner had put there. */
    usual_mask = umask(~access->mode & 0777);
    listening = listen_on(connection);
    umask(usual_mask);
    if (!listening || lstat(path, &our_socket) != 0)
        return fail(failure, EX_CANTCREAT, "cannot listen on %s: %s", path, strerror(errno));
    if (lchown(path, access->owner, access->group) == 0)
        return true;
    fail(failure, EX_NOPERM, "cannot set the group of %s: %s; start as root or join that group",
         path, strerror(errno));
    unlink(path);
    return false;
}

static bool open_tcp(const struct endpoint *endpoint, const union socket_address *address,
                     socklen_t length, struct failure *failure)
{
    g_autofree char *connection = NULL;
    char host[NI_MAXHOST] = "";

    getnameinfo(&address->any, length, host, sizeof(host), NULL, 0, NI_NUMERICHOST);
    connection = g_strdup_printf("%s:%s@[%s]", address->any.sa_family == AF_INET ? "inet" : "inet6",
                                 endpoint->port, host);
    if (listen_on(connection))
        return true;
    return fail(failure, EX_UNAVAILABLE, "cannot listen on port %s of %s: %s", endpoint->port, host,
                strerror(errno));
}

bool listener_open(const struct endpoint *endpoint, const struct socket_access *access,
                   struct failure *failure)
{
    our_address_length = endpoint_resolve(endpoint, &our_address, failure);
    if (our_address_length == 0)
        return false;
    return endpoint->tcp ? open_tcp(endpoint, &our_address, our_address_length, failure)
                         : open_unix(&our_address, access, failure);
}

static void *run_libmilter(void *unused)
{
    smfi_main();
    ended = true;
    return unused;
}

bool listener_serve(struct failure *failure)
{
    return workarounds_start(&our_address, our_address_length, failure) &&
           thread_start(run_libmilter, NULL, failure);
}

bool listener_has_ended(void)
{
    return ended;
}

void listener_remove(void)
{
    const char *path = our_address.local.sun_path;
    struct stat status;

    if (our_address.any.sa_family == AF_UNIX && lstat(path, &status) == 0 &&
        status.st_dev == our_socket.st_dev && status.st_ino == our_socket.st_ino)
        unlink(path);
}
