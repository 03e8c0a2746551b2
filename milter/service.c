#include "milter/service.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/account.h"
#include "milter/log.h"

#define NOTIFY_VARIABLE "NOTIFY_SOCKET"

enum {
    OWN_MAPPING_BYTES = 256 * 1024,
    IDLE_HEAP_BYTES = 1024 * 1024,
};

void service_prepare(void)
{
    struct rlimit files;
    int fd;

    /* Were stderr closed, a socket would take its number and be sent the log. */
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO)
        continue;
    close(fd);
    /* Each SMTP session holds a connection. */
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    /* A log that can take no more must not end the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#ifdef __GLIBC__
    /* Left to adapt, malloc would keep a replaced model's memory instead of giving it back. */
    mallopt(M_MMAP_THRESHOLD, OWN_MAPPING_BYTES);
    mallopt(M_TRIM_THRESHOLD, IDLE_HEAP_BYTES);
#endif
    umask(022);
}

void service_trim_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(IDLE_HEAP_BYTES);
#endif
}

static bool find_access(const struct milter_settings *settings, const struct account *user,
                        struct socket_access *access_r, struct failure *failure)
{
    const struct group *group;

    *access_r = (struct socket_access){
        .owner = user->uid, .group = user->gid, .mode = settings->socket_mode};
    if (settings->socket_group == NULL)
        return true;
    group = getgrnam(settings->socket_group);
    if (group == NULL)
        return fail(failure, EX_NOUSER, "milter.socket_group: there is no group \"%s\"",
                    settings->socket_group);
    access_r->group = group->gr_gid;
    return true;
}

/* Leaves the account as it is, with the uid of no user, if the process is to stay as it is. */
static bool find_user(const char *name, struct account *user_r, struct failure *failure)
{
    struct account found;

    if (name == NULL) {
        if (geteuid() == 0)
            log_warning("running as root; set milter.user to drop privileges");
        return true;
    }
    if (!account_find(name, &found))
        return fail(failure, EX_NOUSER, "milter.user: there is no user \"%s\"", name);
    if (found.uid == geteuid())
        return true;
    *user_r = found;
    return geteuid() == 0 ||
           fail(failure, EX_NOPERM, "milter.user: only root can become \"%s\"", name);
}

bool service_listen(const struct milter_settings *settings, const struct endpoint *endpoint,
                    struct failure *failure)
{
    struct account user = {.uid = (uid_t)-1, .gid = NO_GROUP};
    struct socket_access access;

    return find_user(settings->user, &user, failure) &&
           find_access(settings, &user, &access, failure) &&
           listener_open(endpoint, &access, failure) &&
           (user.uid == (uid_t)-1 || account_become(&user, failure));
}

bool service_is_managed(void)
{
    return getenv(NOTIFY_VARIABLE) != NULL;
}

void service_notify(const char *state)
{
    const char *path = getenv(NOTIFY_VARIABLE);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = path != NULL ? strlen(path) : 0;
    int fd;

    if (length == 0 || length > sizeof(address.sun_path))
        return;
    memcpy(address.sun_path, path, length);
    if (path[0] == '@') /* the abstract namespace */
        address.sun_path[0] = '\0';
    fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return;
    sendto(fd, state, strlen(state), MSG_DONTWAIT, (const struct sockaddr *)&address,
           offsetof(struct sockaddr_un, sun_path) + length);
    close(fd);
}
