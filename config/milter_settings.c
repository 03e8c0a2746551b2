#include "config/milter_settings.h"

#include "config/address.h"
#include "config/network.h"

const struct milter_settings milter_defaults = {
    .socket = "unix:/run/mailvane/milter.sock",
    .socket_mode = 0660,
    .log = LOG_TO_STDERR,
    .model_memory = UINT64_C(512) * 1024 * 1024,
};

static const char *const log_names[] = {"stderr", "syslog", NULL};

static bool check_socket(const char *text, struct failure *failure)
{
    struct endpoint endpoint;

    if (!endpoint_parse(text, &endpoint, failure))
        return false;
    /* Postfix's relative form starts from its queue directory, which is not known here. */
    if (!endpoint.tcp && endpoint.path[0] != '/')
        return fail(failure, EX_CONFIG, "expected the socket's full path, not \"%s\"",
                    endpoint.path);
    return true;
}

const struct config_key milter_keys[] = {
    {CONFIG_KEY(milter_settings, socket, KEY_STRING), .check = check_socket},
    {CONFIG_KEY(milter_settings, socket_group, KEY_STRING)},
    {CONFIG_KEY(milter_settings, socket_mode, KEY_MODE)},
    {CONFIG_KEY(milter_settings, user, KEY_STRING)},
    {CONFIG_KEY(milter_settings, log, KEY_CHOICE), .choices = log_names},
    {CONFIG_KEY(milter_settings, metrics_file, KEY_PATH)},
    {CONFIG_KEY(milter_settings, recipients, KEY_LIST), .check = address_check_pattern},
    {CONFIG_KEY(milter_settings, trusted_clients, KEY_LIST), .check = network_check},
    {CONFIG_KEY(milter_settings, routes, KEY_MAPS), .check_name = address_check_mailbox,
     .check = address_check_mailbox, .fold_names = true},
    {CONFIG_KEY(milter_settings, route_memory, KEY_PATH)},
    {CONFIG_KEY(milter_settings, model_memory, KEY_SIZE), .min = 1},
    {0},
};
