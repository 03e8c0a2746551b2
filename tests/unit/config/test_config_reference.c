/* Keeps the example file, docs/configuration.md and the man page in step with the key tables. */
#include <string.h>

#include "config/key_search.h"
#include "tests/unit/config/parse.h"

#define PAGE "docs/configuration.md"
#define MAN_PAGE "docs/man/mailvane.yaml.5"
#define EXAMPLE "config/mailvane.yaml"

static char *read_source(const char *name)
{
    g_autofree char *path = g_build_filename(SOURCE_DIR, name, NULL);
    char *text = NULL;

    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

/* The first group of every match, each followed by a space. */
static char *find_all(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *found = g_string_new(NULL);

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);

        g_string_append_printf(found, "%s ", group);
    }
    return g_string_free(found, false);
}

/* Every key as the manual names it: "model", "models.user", "milter.socket". */
static GPtrArray *real_keys(void)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (const struct config_key *key = config_keys; key->name != NULL; key++) {
        if (key->type != KEY_SECTION)
            g_ptr_array_add(names, g_strdup(key->name));
        for (const struct config_key *inner = key->keys; inner != NULL && inner->name != NULL;
             inner++)
            g_ptr_array_add(names, g_strconcat(key->name, ".", inner->name, NULL));
    }
    return names;
}

static void assert_lists_the_real_keys(const char *file, const char *pattern)
{
    g_autofree char *text = read_source(file);
    g_autofree char *found = find_all(text, pattern);
    g_auto(GStrv) listed = g_strsplit(g_strchomp(found), " ", -1);
    g_autoptr(GPtrArray) real = real_keys();

    for (size_t i = 0; i < real->len; i++) {
        if (!g_strv_contains((const char *const *)listed, real->pdata[i]))
            fail_msg("%s lacks %s", file, (char *)real->pdata[i]);
    }
    for (char **name = listed; *name != NULL; name++) {
        if (!g_ptr_array_find_with_equal_func(real, *name, g_str_equal, NULL))
            fail_msg("%s has %s, which is no key", file, *name);
    }
}

static void the_manual_lists_the_real_keys(void **state G_GNUC_UNUSED)
{
    assert_lists_the_real_keys(PAGE, "^\\| `([a-z0-9_.]+)` \\|");
    assert_lists_the_real_keys(MAN_PAGE, "^\\.It Ic (\\S+)");
}

static void assert_is_default(const char *name, const char *value)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    const struct config_key *outer = key_find(config_keys, parts[0]);
    const struct config_key *key = parts[1] != NULL ? key_find(outer->keys, parts[1]) : outer;
    size_t offset = key->offset + (key != outer ? outer->offset : 0);
    g_autofree char *text = key != outer
                                ? g_strdup_printf("%s:\n %s: %s", parts[0], parts[1], value)
                                : g_strdup_printf("%s: %s", name, value);
    struct config *stated = parse(text);
    struct config *defaults = config_new();
    const void *one = (char *)stated + offset;
    const void *other = (char *)defaults + offset;

    if (key->type == KEY_STRING ? g_strcmp0(*(char *const *)one, *(char *const *)other) != 0
                                : memcmp(one, other, key->size) != 0)
        fail_msg("the default of %s is not %s", name, value);
    config_free(&stated);
    config_free(&defaults);
}

static void the_manual_gives_the_real_defaults(void **state G_GNUC_UNUSED)
{
    g_autofree char *page = read_source(PAGE);
    g_autofree char *man_page = read_source(MAN_PAGE);
    g_autoptr(GPtrArray) real = real_keys();
    size_t compared = 0;

    for (size_t i = 0; i < real->len; i++) {
        const char *name = real->pdata[i];
        g_autofree char *row = g_strdup_printf("^\\| `%s` \\| \\w+ \\| `(.*?)` \\|", name);
        g_autofree char *item = g_strdup_printf("^\\.It Ic %s .*\n(?:[^.].*\n)*\\.Li (.*)", name);
        g_autofree char *value = find_all(page, row);
        g_autofree char *man_value = find_all(man_page, item);

        assert_string_equal(value, man_value);
        if (*value != '\0') {
            assert_is_default(name, value);
            compared++;
        }
    }
    assert_true(compared > 0);
}

static void the_example_is_valid_and_has_every_key(void **state G_GNUC_UNUSED)
{
    g_autofree char *example = read_source(EXAMPLE);
    g_autoptr(GRegex) mark = g_regex_new("^#(?=[a-z]|  )", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *active = g_regex_replace_literal(mark, example, -1, 0, "", 0, NULL);
    g_autoptr(GPtrArray) real = real_keys();
    struct config *config = parse(active);

    for (size_t i = 0; i < real->len; i++) {
        g_auto(GStrv) parts = g_strsplit(real->pdata[i], ".", 2);
        g_autofree char *pattern =
            parts[1] == NULL ? g_strdup_printf("^%s:", parts[0])
                             : g_strdup_printf("^%s:\n( .*\n)*[ -]+%s:", parts[0], parts[1]);

        if (!g_regex_match_simple(pattern, active, G_REGEX_MULTILINE, 0))
            fail_msg("%s lacks %s", EXAMPLE, (char *)real->pdata[i]);
    }
    config_free(&config);
}

static void every_sample_in_the_manual_is_valid(void **state G_GNUC_UNUSED)
{
    g_autoptr(GDir) docs = g_dir_open(SOURCE_DIR "/docs", 0, NULL);
    size_t samples = 0;

    for (const char *name; (name = g_dir_read_name(docs)) != NULL;) {
        if (!g_str_has_suffix(name, ".md"))
            continue;
        g_autofree char *path = g_build_filename("docs", name, NULL);
        g_autofree char *page = read_source(path);

        for (char *start = page; (start = strstr(start, "\n```yaml\n")) != NULL; samples++) {
            start += strlen("\n```yaml\n");
            g_autofree char *sample = g_strndup(start, (size_t)(strstr(start, "```") - start));
            struct config *config = parse(sample);

            config_free(&config);
        }
    }
    assert_true(samples > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_lists_the_real_keys),
        cmocka_unit_test(the_manual_gives_the_real_defaults),
        cmocka_unit_test(the_example_is_valid_and_has_every_key),
        cmocka_unit_test(every_sample_in_the_manual_is_valid),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
