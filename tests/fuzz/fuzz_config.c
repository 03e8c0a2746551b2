/* Any bytes are a valid configuration or a refusal with a reason, and any bytes are a recipient. */
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "config/template.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_template_holds(const char *recipient)
{
    struct address address;
    char path[PATH_MAX];

    if (!address_parse(recipient, &address) || !template_expand("/{domain}/{user}", &address, path))
        return;
    if (strchr(path + 1, '/') != strrchr(path, '/') || strstr(path, "/.") != NULL)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = size > 0 ? (const char *)data : "";
    g_autofree char *recipient = g_strndup(bytes, size);
    struct failure failure = {0};
    struct config *config = config_parse("/fuzz.yaml", bytes, size, &failure);

    if (config == NULL &&
        (failure.status != EX_CONFIG || !g_str_has_prefix(failure.text, "/fuzz.yaml:")))
        abort();
    if (config != NULL && config->model != NULL && config->model[0] != '/')
        abort();
    config_free(&config);
    check_template_holds(recipient);
    return 0;
}
