#include <string.h>

#include "config/document.h"
#include "tests/unit/config/parse.h"

#define CLEAN "model: /m\nmethod: nb\nprecision: 0.999\nheaders:\n  subject_tag: true\n"

static void assert_same_as_clean(const char *bytes, size_t length)
{
    struct failure failure;
    struct config *config = config_parse("/c.yaml", bytes, length, &failure);

    if (config == NULL) {
        fail_msg("%s", failure.text);
        return;
    }
    assert_string_equal(config->model, "/m");
    assert_int_equal(config->verdict.method, METHOD_NB);
    assert_true(config->verdict.precision == 0.999);
    assert_true(config->headers.subject_tag);
    config_free(&config);
}

static void other_spellings_mean_the_same(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {
        CLEAN,
        "\xef\xbb\xbf" CLEAN,
        "---\n" CLEAN "...\n",
        CLEAN "---\n",
        "model: /m\r\nmethod: nb\r\nprecision: 0.999\r\nheaders:\r\n  subject_tag: true",
        "model: /m\rmethod: nb\rprecision: 0.999\rheaders:\r  subject_tag: true\r",
        "MODEL: /m/\nMethod: NB\nPrecision: 99.9%\nHeaders:\n  Subject-Tag: Yes\n",
        "model :\t/m \nmethod: ' nb'\nprecision: 99.9 %\u00a0\n\nheaders:\n    subject_tag: on\n",
        "{\"model\": \"/m\", \"method\": nb, precision: .999, headers: {subject_tag: true}}",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_same_as_clean(forms[i], strlen(forms[i]));
}

static void utf16_needs_its_mark(void **state G_GNUC_UNUSED)
{
    struct failure failure;
    gsize length;
    g_autofree char *wide = g_convert("\ufeff" CLEAN, -1, "UTF-16LE", "UTF-8", NULL, &length, NULL);

    assert_same_as_clean(wide, length);
    assert_null(config_parse("/c.yaml", wide + 2, length - 2, &failure));
    assert_non_null(strstr(failure.text, "save the file as UTF-8"));
}

static void what_is_blank_keeps_the_defaults(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {"", "# nothing\n", "---\n", "headers:\n#  votes: 1\n",
                                        "headers: {votes: ~}\nmodel: null\narchives:\n"};

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        struct config *config = parse(forms[i]);

        assert_null(config->model);
        assert_int_equal(config->headers.votes, 3);
        config_free(&config);
    }
}

static void each_type_is_read(void **state G_GNUC_UNUSED)
{
    struct config *config = parse("text: {limit: 1.5 KiB, headers: [To, ' List-Id:', Subject]}\n"
                                  "fit: {sr_rule: L2, imcm_unit_rows: no, imcm_rank: 010}\n"
                                  "categories: {exclude: Old, rename: {a: x, b: &n y, c: *n}}\n"
                                  "milter:\n"
                                  "  socket_mode: 640\n"
                                  "  model_memory: 6g\n"
                                  "  routes:\n"
                                  "    a@b.test: {\u62db\u8058: jobs@b.test}\n");

    assert_int_equal(config->text.limit, 1536);
    assert_string_equal(config->text.headers, "to,list-id");
    assert_int_equal(config->fit.sr_rule, 2);
    assert_false(config->fit.imcm_unit_rows);
    assert_int_equal(config->fit.imcm_rank, 10);
    assert_int_equal(config->categories.exclude.count, 1);
    assert_null(config->categories.exclude.items[1]);
    assert_string_equal(config->categories.rename.pairs[2].value, "y");
    assert_int_equal(config->milter.socket_mode, 0640);
    assert_int_equal(config->milter.model_memory, UINT64_C(6) << 30);
    assert_string_equal(config->milter.routes.maps[0].map.pairs[0].name, "\u62db\u8058");
    assert_string_equal(config->milter.routes.maps[0].map.pairs[0].value, "jobs@b.test");
    config_free(&config);
}

static void paths_start_from_the_file(void **state G_GNUC_UNUSED)
{
    static const char *const expected[] = {"/etc/mv/a", "/x=y",        "n=/etc/mv/b",
                                           "n=/c",      "/etc/mv/d=e", "/etc/mv/../f"};
    struct config *config = parse("model: ./m/\narchives: [a, /x=y, n=b, n = /c, ./d=e, ../f]");

    assert_string_equal(config->model, "/etc/mv/m");
    assert_int_equal(config->archives.count, G_N_ELEMENTS(expected));
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_string_equal(config->archives.items[i], expected[i]);
    config_free(&config);
}

static void bad_keys_are_explained(void **state G_GNUC_UNUSED)
{
    assert_refused("milter:\n  sokcet: /s\n", 2,
                   "milter: unknown key \"sokcet\"; did you mean \"socket\"?");
    assert_refused("milter:\nsocket: /s\n", 2, "belongs under \"milter:\"");
    assert_refused("milter.socket: /s\n", 1, "belongs under \"milter:\"");
    assert_refused("milter:\n  method: nb\n", 2, "belongs at the top level");
    assert_refused("text:\n  zzzzzz: 1\n", 2, "expected one of limit, charset");
    assert_refused("text:\n\u00a0\u00a0limit: 1K\n", 2, "no-break");
    assert_refused("model: /a\n\nModel: /b\n", 3, "already set on line 1");
    assert_refused("milter:\n routes:\n  a@b: {x: c@d}\n  A@B: {y: c@d}\n", 4, "already set");
    assert_refused("[a]: b\n", 1, "expected a key");
}

static void bad_values_are_explained(void **state G_GNUC_UNUSED)
{
    assert_refused("\nprecision: 98\n", 2, "precision: expected a share from 0 to 1");
    assert_refused("precision: 0,98\n", 1, "such as 0.98 or 98%");
    assert_refused("precision: 101%\n", 1, "share");
    assert_refused("precision: nan\n", 1, "share");
    assert_refused("method: svm\n", 1, "combined, imcm, sr, nb");
    assert_refused("fit: {imcm_votes: 128}\n", 1,
                   "fit.imcm_votes: expected a whole number from 0 to 127");
    assert_refused("fit: {vocabulary: -1}\n", 1, "whole number");
    assert_refused("fit: {vocabulary: 4294967296}\n", 1, "whole number");
    assert_refused("fit:\n  vocabulary: 10.000\n", 2, "whole number");
    assert_refused("text: {limit: 2M}\n", 1, "expected a size from");
    assert_refused("text: {limit: 65.536}\n", 1, "expected a size such as");
    assert_refused("text: {charset: klingon}\n", 1, "expected a charset");
    assert_refused("milter: {socket_mode: 0668}\n", 1, "octal");
    assert_refused("headers: {subject_tag: maybe}\n", 1, "true or false");
    assert_refused("headers: {prefix: \"X\\nBcc\"}\n", 1, "control character");
    assert_refused("model: \"/a\\0b\"\n", 1, "control character");
    assert_refused("milter:\n recipients:\n  - a@b\n  - '*.b'\n", 4, "expected user@example.org");
    assert_refused("models:\n- {model: /m, recipients: a@b}\n- {model: /m}\n", 3, "\"recipients\"");
    assert_refused("model_template: /m/{name}\n", 1, "{user}");
    assert_refused("model_template: /m/{user}\narchives_template: /a/{domain}\n", 1, "the same");
}

/* Each of these is valid YAML that would quietly mean something else. */
static void slips_are_not_misread(void **state G_GNUC_UNUSED)
{
    assert_refused("model:\n", 1, "missing");
    assert_refused("model: ~/m\n", 1, "not expanded");
    assert_refused("model: \u201c/m\u201d\n", 1, "curly");
    assert_refused("model:/m\n", 1, "a space after the colon");
    assert_refused("model: [a, b]\n", 1, "not a list");
    assert_refused("archives: /a, /b\n", 1, "write a list as");
    assert_refused("archives:\n  /a\n  /b\n", 2, "begin each item");
    assert_refused("categories:\n  exclude: !Old\n", 2, "quotes");
    assert_refused("categories:\n  exclude: &ZeVnLA-\n", 2, "&");
    assert_refused("model: /a\n---\nmodel: /b\n", 2, "second document");
}

static void bad_syntax_is_explained(void **state G_GNUC_UNUSED)
{
    assert_refused("milter:\n\tuser: a\n", 2, "tab");
    assert_refused("milter:\n  user: a\n\tlog: syslog\n", 3, "tab");
    assert_refused("model: /a\n method: nb\n", 2, "indentation");
    assert_refused("model: /a\nmethod = nb\n\nprecision: 1\n", 2, "colon");
    assert_refused("model: \"/a\n\nmethod: nb\n", 1, "quotes");
    assert_refused("milter:\n  recipients: [@example.org]\n", 2, "quotes");
    assert_refused("categories:\n  exclude: *old\n", 2, "quotes");
    assert_refused("model: /a\nmethod:\u00a0nb\nprecision: 1\n", 2, "no-break");
    assert_refused("model: /a\nmethod\uff1anb\nprecision: 1\n", 2, "wide colon");
    assert_refused("\n# caf\xe9\n", 2, "UTF-8");
}

/* Each "_" is a place where YAML needs a real space. */
static void an_odd_space_is_named_wherever_it_matters(void **state G_GNUC_UNUSED)
{
    static const char form[] = "model:_/m_# live\nprecision:_98_%\narchives:\n__-_/a\n__# b\n"
                               "categories:\n__exclude:_[Old,_'Junk']\n__rename:\n____a:_b\n"
                               "____c:_d\nheaders:_{votes:_2,_prefix:_X-A}\n";
    static const char *const spaces[] = {"\u00a0", "\u202f", "\u3000"};
    int line = 1;

    for (size_t at = 0; form[at] != '\0'; line += form[at++] == '\n') {
        for (size_t i = 0; form[at] == '_' && i < G_N_ELEMENTS(spaces); i++) {
            g_autofree char *text =
                g_strdup_printf("%.*s%s%s", (int)at, form, spaces[i], form + at + 1);

            assert_refused(g_strdelimit(text, "_", ' '), line, "no-break");
        }
    }
    assert_refused("precision: 98\t%\n", 1, "tab");
    assert_refused("milter:\n  user: a\n  \tlog: syslog\n", 3, "tab");
}

static void an_odd_space_may_be_in_a_name_or_a_comment(void **state G_GNUC_UNUSED)
{
    struct config *config = parse("#\u00a0a: b\nmodel: /a\u3000b # c\u00a0\n");

    assert_string_equal(config->model, "/a\u3000b");
    config_free(&config);
}

static void verdicts_may_not_be_learnt_from(void **state G_GNUC_UNUSED)
{
    assert_refused("text: {headers: [From, X-Mailvane-Category]}", 1, "verdict");
    assert_refused("text:\n  headers: From, X-Spam-Status\n", 2, "verdict");
    assert_refused("text: {headers: X-Topic-Votes}\nheaders: {prefix: X-Topic}", 1, "own verdict");
    assert_refused("text: {keep_subject_tag: yes}\nheaders: {subject_tag: yes}", 1, "turn one");
}

static char *repeated(const char *front, const char *piece, size_t count, const char *back)
{
    GString *text = g_string_new(front);

    while (count-- > 0)
        g_string_append(text, piece);
    return g_string_free(g_string_append(text, back), false);
}

static void limits_hold(void **state G_GNUC_UNUSED)
{
    g_autofree char *deep = repeated("model: ", "[", 100000, "");
    g_autofree char *aliases = repeated("archives: [&a x", ", *a", DOCUMENT_ALIAS_LIMIT, "]");
    g_autofree char *anchor = repeated("categories: {include: [&a ", "x", 200000, "");
    g_autofree char *bomb = repeated(anchor, ", *a", 900, "]}");
    struct failure failure;

    assert_refused(deep, 1, "deep");
    assert_refused(aliases, 1, "aliases");
    assert_refused(bomb, 1, "32 MiB");
    assert_refused("models: &a [*a]", 1, "not a list");
    assert_null(config_load("/dev/zero", &failure));
    assert_non_null(strstr(failure.text, "at most 1 MiB"));
}

static void unreadable_files_are_named(void **state G_GNUC_UNUSED)
{
    struct failure failure;

    assert_null(config_load(SOURCE_DIR "/absent.yaml", &failure));
    assert_int_equal(failure.status, EX_NOINPUT);
    assert_non_null(strstr(failure.text, "absent.yaml"));
    assert_null(config_load(SOURCE_DIR, &failure));
    assert_non_null(strstr(failure.text, "directory"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_mean_the_same),
        cmocka_unit_test(utf16_needs_its_mark),
        cmocka_unit_test(what_is_blank_keeps_the_defaults),
        cmocka_unit_test(each_type_is_read),
        cmocka_unit_test(paths_start_from_the_file),
        cmocka_unit_test(bad_keys_are_explained),
        cmocka_unit_test(bad_values_are_explained),
        cmocka_unit_test(slips_are_not_misread),
        cmocka_unit_test(bad_syntax_is_explained),
        cmocka_unit_test(an_odd_space_is_named_wherever_it_matters),
        cmocka_unit_test(an_odd_space_may_be_in_a_name_or_a_comment),
        cmocka_unit_test(verdicts_may_not_be_learnt_from),
        cmocka_unit_test(limits_hold),
        cmocka_unit_test(unreadable_files_are_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
