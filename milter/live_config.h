/* The configuration in force. A message keeps the one that it began with. */
#ifndef MILTER_LIVE_CONFIG_H
#define MILTER_LIVE_CONFIG_H

#include <stdatomic.h>

#include "config/config.h"

struct held_config {
    struct config *config;
    atomic_uint references;
};

/* For the main thread. Takes the configuration, which lasts at least until the next call. */
void live_config_set(struct config *config);

/* For any thread, once a configuration is set. */
struct held_config *live_config_get(void);
void live_config_release(struct held_config **held);

#endif
