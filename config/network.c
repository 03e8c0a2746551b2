#include "config/network.h"

#include <arpa/inet.h>
#include <errno.h>
#include <glib.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

enum {
    IPV4_BITS = 32,
    IPV6_BITS = 128,
    PROBE_SECONDS = 2,
};

static const char *after_scheme(const char *text, const char *scheme)
{
    return g_ascii_strncasecmp(text, scheme, strlen(scheme)) == 0 ? text + strlen(scheme) : NULL;
}

/* Copies [start, end), less any enclosing brackets. False if that is empty or too long. */
static bool copy_part(const char *start, const char *end, char *part_r, size_t size)
{
    if (end - start >= 2 && start[0] == '[' && end[-1] == ']') {
        start++;
        end--;
    }
    if (end == start || (size_t)(end - start) >= size)
        return false;
    *(char *)mempcpy(part_r, start, end - start) = '\0';
    return true;
}

static bool parse_tcp(const char *text, const char *loopback, struct endpoint *endpoint_r)
{
    const char *end = text + strlen(text);
    const char *at = strchr(text, '@');
    const char *colon = strrchr(text, ':');
    const char *port = text;
    const char *port_end = end;
    const char *host = loopback;
    const char *host_end = loopback + strlen(loopback);

    if (at != NULL) {
        port_end = at;
        host = at + 1;
        host_end = end;
    } else if (colon != NULL) {
        port = colon + 1;
        host = text;
        host_end = colon;
    }
    endpoint_r->tcp = true;
    return copy_part(host, host_end, endpoint_r->host, sizeof(endpoint_r->host)) &&
           copy_part(port, port_end, endpoint_r->port, sizeof(endpoint_r->port)) &&
           g_ascii_string_to_unsigned(endpoint_r->port, 10, 1, UINT16_MAX, NULL, NULL);
}

static bool parse_path(const char *path, struct endpoint *endpoint_r, struct failure *failure)
{
    path += strspn(path, " ");
    if (*path == '\0' ||
        g_strlcpy(endpoint_r->path, path, sizeof(endpoint_r->path)) >= sizeof(endpoint_r->path))
        return fail(failure, EX_CONFIG, "expected a socket path of 1 to %zu bytes, not \"%s\"",
                    sizeof(endpoint_r->path) - 1, path);
    return true;
}

bool endpoint_parse(const char *text, struct endpoint *endpoint_r, struct failure *failure)
{
    const char *path = text[0] == '/' ? text : after_scheme(text, "unix:");
    const char *ipv4 = after_scheme(text, "inet:");
    const char *ipv6 = after_scheme(text, "inet6:");

    *endpoint_r = (struct endpoint){0};
    if (path == NULL)
        path = after_scheme(text, "local:");
    if (path != NULL)
        return parse_path(path, endpoint_r, failure);
    if ((ipv4 != NULL && parse_tcp(ipv4, "127.0.0.1", endpoint_r)) ||
        (ipv6 != NULL && parse_tcp(ipv6, "::1", endpoint_r)))
        return true;
    return fail(failure, EX_CONFIG, "expected unix:PATH, inet:PORT or inet:HOST:PORT, not \"%s\"",
                text);
}

socklen_t endpoint_resolve(const struct endpoint *endpoint, union socket_address *address_r,
                           struct failure *failure)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    const struct addrinfo *chosen;
    socklen_t length;
    int error;

    if (!endpoint->tcp) {
        address_r->local.sun_family = AF_UNIX;
        memcpy(address_r->local.sun_path, endpoint->path, sizeof(endpoint->path));
        return sizeof(address_r->local);
    }
    error = getaddrinfo(endpoint->host, endpoint->port, &hints, &found);
    if (error != 0) {
        fail(failure, EX_NOHOST, "cannot find %s: %s", endpoint->host, gai_strerror(error));
        return 0;
    }
    /* Of a name's addresses, such as localhost's two, every MTA can reach the IPv4 one. */
    chosen = found;
    while (chosen->ai_family != AF_INET && chosen->ai_next != NULL)
        chosen = chosen->ai_next;
    length = chosen->ai_addrlen;
    memcpy(address_r, chosen->ai_addr, length);
    freeaddrinfo(found);
    return length;
}

int endpoint_probe(const union socket_address *address, socklen_t length)
{
    const struct timeval patience = {.tv_sec = PROBE_SECONDS};
    int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int error;

    if (fd < 0)
        return errno;
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
    error = connect(fd, &address->any, length) == 0 ? 0 : errno;
    close(fd);
    return error;
}

static struct in6_addr map_ipv4(struct in_addr ipv4)
{
    struct in6_addr mapped = {.s6_addr = {[10] = 0xff, [11] = 0xff}};

    memcpy(mapped.s6_addr + sizeof(mapped) - sizeof(ipv4), &ipv4, sizeof(ipv4));
    return mapped;
}

bool network_client(const struct sockaddr *address, struct in6_addr *client_r)
{
    if (address == NULL || (address->sa_family != AF_INET && address->sa_family != AF_INET6))
        return false;
    *client_r = address->sa_family == AF_INET
                    ? map_ipv4(((const struct sockaddr_in *)address)->sin_addr)
                    : ((const struct sockaddr_in6 *)address)->sin6_addr;
    return true;
}

/* Gives the network as IPv6, with how many of its leading bits count. */
static bool parse_network(const char *text, struct in6_addr *base_r, unsigned *bits_r)
{
    const char *slash = strchrnul(text, '/');
    char host[INET6_ADDRSTRLEN];
    struct in_addr ipv4;
    unsigned width = IPV6_BITS;
    guint64 bits;

    if (!copy_part(text, slash, host, sizeof(host)))
        return false;
    if (inet_pton(AF_INET, host, &ipv4) == 1) {
        *base_r = map_ipv4(ipv4);
        width = IPV4_BITS;
    } else if (inet_pton(AF_INET6, host, base_r) != 1) {
        return false;
    }
    bits = width;
    if (*slash == '/' && !g_ascii_string_to_unsigned(slash + 1, 10, 0, width, &bits, NULL))
        return false;
    *bits_r = (unsigned)bits + IPV6_BITS - width;
    return true;
}

bool network_contains(const char *network, const struct in6_addr *client)
{
    struct in6_addr base;
    unsigned bits;

    if (!parse_network(network, &base, &bits) || memcmp(&base, client, bits / 8) != 0)
        return false;
    return bits % 8 == 0 ||
           (base.s6_addr[bits / 8] ^ client->s6_addr[bits / 8]) >> (8 - bits % 8) == 0;
}

bool network_check(const char *text, struct failure *failure)
{
    struct in6_addr base;
    unsigned bits;

    return parse_network(text, &base, &bits) ||
           fail(failure, EX_CONFIG,
                "expected an IP address or a network such as 192.0.2.0/24, not \"%s\"", text);
}
