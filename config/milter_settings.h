/* The `milter` section: where the milter listens, whose mail it tags, and where that mail goes. */
#ifndef CONFIG_MILTER_SETTINGS_H
#define CONFIG_MILTER_SETTINGS_H

#include "config/key.h"

enum log_target {
    LOG_TO_STDERR,
    LOG_TO_SYSLOG,
};

/* Unset strings are NULL. */
struct milter_settings {
    const char *socket;       /* see endpoint_parse() */
    const char *socket_group; /* of a unix socket; unset, the user's own */
    uint32_t socket_mode;
    const char *user; /* whom to become when started as root */
    unsigned log;     /* enum log_target: stderr, syslog */
    const char *metrics_file;
    struct string_list recipients;      /* see address_match(); only their mail is tagged */
    struct string_list trusted_clients; /* see network_contains(); their mail passes untouched */
    struct string_maps routes;          /* recipient, then category, then the address it goes to */
    const char *route_memory;           /* the file that keeps conversations across a restart */
    uint64_t model_memory;              /* bytes for the models that are kept loaded */
};

extern const struct milter_settings milter_defaults;
extern const struct config_key milter_keys[];

#endif
