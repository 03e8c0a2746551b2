/* Network addresses as the configuration writes them: the milter's socket, and its clients. */
#ifndef CONFIG_NETWORK_H
#define CONFIG_NETWORK_H

#include <netinet/in.h>
#include <sys/un.h>

#include "config/key.h"

struct endpoint {
    bool tcp;
    char path[sizeof(((struct sockaddr_un *)NULL)->sun_path)];
    char host[256]; /* without brackets; loopback if none was written */
    char port[6];
};

union socket_address {
    struct sockaddr any;
    struct sockaddr_un local;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
};

/*
 * Reads "unix:PATH", "local:PATH", "/PATH", "inet:PORT", Postfix's "inet:HOST:PORT" or Sendmail's
 * "inet:PORT@HOST"; "inet6:" likewise. It looks nothing up.
 */
bool endpoint_parse(const char *text, struct endpoint *endpoint_r, struct failure *failure);

/* Looks the host up. Returns the address's length, or 0 on failure. */
socklen_t endpoint_resolve(const struct endpoint *endpoint, union socket_address *address_r,
                           struct failure *failure);

/* Connects and hangs up, without waiting long. Returns 0 if something listens, or else errno. */
int endpoint_probe(const union socket_address *address, socklen_t length);

/* An IP client's address, with IPv4 mapped into IPv6. False for any other kind, or NULL. */
bool network_client(const struct sockaddr *address, struct in6_addr *client_r);

/* A network is "192.0.2.7", "192.0.2.0/24", "2001:db8::/32" or Postfix's "[2001:db8::]/32". */
bool network_contains(const char *network, const struct in6_addr *client);
key_check network_check;

#endif
