#include "tests/unit/config/parse.h"

#include <string.h>

#define PATH "/etc/mv/c.yaml"

struct config *parse(const char *text)
{
    struct failure failure;
    struct config *config = config_parse(PATH, text, strlen(text), &failure);

    if (config == NULL)
        fail_msg("%s", failure.text);
    return config;
}

void assert_refused(const char *text, int line, const char *words)
{
    g_autofree char *place = g_strdup_printf(PATH ":%d: ", line);
    struct failure failure;

    if (config_parse(PATH, text, strlen(text), &failure) != NULL)
        fail_msg("accepted: %.200s", text);
    if (!g_str_has_prefix(failure.text, place) || strstr(failure.text, words) == NULL)
        fail_msg("expected line %d and \"%s\" in: %s", line, words, failure.text);
    assert_int_equal(failure.status, EX_CONFIG);
}
