#include "config/spaces.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <yaml.h>

static bool is_odd_space(gunichar c)
{
    return c != ' ' && g_unichar_type(c) == G_UNICODE_SPACE_SEPARATOR;
}

/* The first line from `line` on that holds one, or SIZE_MAX. These count from 0, as libyaml's do.
 */
static size_t find_odd_space(const char *text, size_t length, size_t line)
{
    const char *end;

    g_utf8_validate_len(text, length, &end);
    for (size_t at = 0; text < end; text = g_utf8_next_char(text)) {
        if (at >= line && is_odd_space(g_utf8_get_char(text)))
            return at;
        at += *text == '\n';
    }
    return SIZE_MAX;
}

bool spaces_are_plain(const char *text, size_t length)
{
    return find_odd_space(text, length, 0) == SIZE_MAX;
}

static char *as_it_looks(const void *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    GString *plain = g_string_new(NULL);

    for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);

        g_string_append_unichar(plain, is_odd_space(c) ? ' ' : c);
    }
    return g_string_free(plain, FALSE);
}

static bool look_alike(const yaml_token_t *a, const yaml_token_t *b)
{
    if (a->type == YAML_BLOCK_MAPPING_START_TOKEN && a->start_mark.column != b->start_mark.column)
        return false;
    if (a->type != YAML_SCALAR_TOKEN || b->type != YAML_SCALAR_TOKEN)
        return a->type == b->type;
    g_autofree char *one = as_it_looks(a->data.scalar.value, a->data.scalar.length);
    g_autofree char *other = as_it_looks(b->data.scalar.value, b->data.scalar.length);

    return strcmp(g_strstrip(one), g_strstrip(other)) == 0;
}

/* The line at which their tokens part, or SIZE_MAX if `meant` ends or fails first. */
static size_t find_parting(yaml_parser_t *written, yaml_parser_t *meant)
{
    size_t line = SIZE_MAX;
    yaml_token_t expected;
    yaml_token_t token;

    while (line == SIZE_MAX && yaml_parser_scan(meant, &expected) &&
           expected.type != YAML_NO_TOKEN) {
        if (!yaml_parser_scan(written, &token))
            token.start_mark =
                written->context != NULL ? written->context_mark : written->problem_mark;
        if (!look_alike(&token, &expected))
            line = MIN(token.start_mark.line, expected.start_mark.line);
        yaml_token_delete(&token);
        yaml_token_delete(&expected);
    }
    return line;
}

size_t spaces_find_misleading(const char *yaml, size_t length)
{
    if (spaces_are_plain(yaml, length) || !g_utf8_validate_len(yaml, length, NULL))
        return 0;
    g_autofree char *plain = as_it_looks(yaml, length);
    yaml_parser_t written = {0};
    yaml_parser_t meant = {0};
    size_t line = SIZE_MAX;

    if (yaml_parser_initialize(&written) && yaml_parser_initialize(&meant)) {
        yaml_parser_set_input_string(&written, (const unsigned char *)yaml, length);
        yaml_parser_set_input_string(&meant, (const unsigned char *)plain, strlen(plain));
        line = find_odd_space(yaml, length, find_parting(&written, &meant));
    }
    yaml_parser_delete(&written);
    yaml_parser_delete(&meant);
    return line == SIZE_MAX ? 0 : line + 1;
}
