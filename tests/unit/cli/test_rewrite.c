#include "trainer/cli/rewrite.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#define FORGERY "X-Mailvane-Category: forged\n"

static struct model *model;
static struct spool spool;

/* `steps` of the message have been read already, as they would be to judge it. */
static char *rewritten(const char *message, int steps, const struct verdict *verdict)
{
    static const struct tag_settings settings = {.prefix = "X-Mailvane", .subject_tag = true};
    int input = memfd_create("message", 0);
    char *text;
    size_t length;
    FILE *output = open_memstream(&text, &length);

    assert_int_equal(pwrite(input, message, strlen(message), 0), strlen(message));
    spool_init(&spool, input);
    for (const char *bytes; steps > 0; steps--)
        assert_true(spool_take(&spool, &bytes, &(size_t){0}, &(struct failure){0}));
    rewrite_message(&spool, &settings, model, verdict, output);
    assert_int_equal(spool.error, 0);
    spool_close(&spool);
    close(input);
    fclose(output);
    return text;
}

/* In `expected`, "@" stands for our headers and "#" for the category. */
static void check_tagged(const char *message, const char *expected)
{
    struct verdict verdict;

    verdict_init(&verdict, METHOD_NB, DOUBT_NONE, model_category_count(model));
    verdict.best = 0;
    g_autofree char *output = rewritten(message, 1, &verdict);
    g_autoptr(GRegex) ours =
        g_regex_new("X-Mailvane-Category: .+\nX-Mailvane-Status: .+\n( .+\n)*?(?! [a-z]+=)",
                    G_REGEX_NEWLINE_LF, 0, NULL);
    g_autofree char *marked = g_regex_replace_literal(ours, output, -1, 0, "@", 0, NULL);
    g_autoptr(GString) wanted = g_string_new(expected);

    g_string_replace(wanted, "#", model_category_name(model, 0), 0);
    assert_string_equal(marked, wanted->str);
}

static void our_headers_come_first_but_join_nothing(void **state)
{
    (void)state;
    check_tagged("Subject: a\n\nbody", "@Subject: [#] a\n\nbody");
    check_tagged("From a Mon May  4 09:00:00 2026\nSubject: a\n",
                 "From a Mon May  4 09:00:00 2026\n@Subject: [#] a\n");
    check_tagged(" stray\nSubject: a\n", " stray\n@Subject: [#] a\n");
    check_tagged(" stray", " stray\n@Subject: [#]\n");
}

static void only_the_first_subject_is_tagged(void **state)
{
    (void)state;
    check_tagged("Subject: a\nSubject: b\n\nSubject: c\n",
                 "@Subject: [#] a\nSubject: b\n\nSubject: c\n");
    check_tagged("Subject: a", "@Subject: [#] a");
}

static void a_missing_subject_is_added_while_the_headers_last(void **state)
{
    (void)state;
    check_tagged("To: b\n\nSubject: c\n", "@To: b\nSubject: [#]\n\nSubject: c\n");
    check_tagged("To: b\nno header\n" FORGERY, "@To: b\nSubject: [#]\nno header\n");
    check_tagged("To: b", "@To: b\nSubject: [#]\n");
    check_tagged("To: b\r\n\r\n", "@To: b\r\nSubject: [#]\r\n\r\n");
}

static void a_forgery_goes_wherever_the_reading_cuts_it(void **state)
{
    static const char forgery[] = "x-mailvane-VOTES : a=1,\n\tb=2\n";

    (void)state;
    for (size_t cut = 0; cut < sizeof(forgery); cut++) {
        g_autofree char *filler = g_strnfill(SPOOL_STEP - strlen("A:\n") - cut, 'x');
        g_autofree char *message = g_strconcat("A:", filler, "\n", forgery, "B:\n", NULL);
        g_autofree char *expected = g_strconcat("A:", filler, "\nB:\n", NULL);
        g_autofree char *output = rewritten(message, 1, NULL);

        assert_string_equal(output, expected);
    }
}

static void all_else_is_copied_from_memory_file_and_input_alike(void **state)
{
    static const char *const fields[] = {
        "X-Mailvane-Status:",   "x-mailvane-category :", /* ours */
        "X-Mailvane-Statuses:", ("Received: a\n " FORGERY " b"), "no header",
    };
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    (void)state;
    for (int steps = 0; steps < 2 * SPOOL_MEMORY / SPOOL_STEP; steps += 3) {
        g_autoptr(GString) message = g_string_new(NULL);
        g_autoptr(GString) expected = g_string_new(NULL);

        while (message->len < 3 * SPOOL_MEMORY / 2) {
            int kind = g_rand_int_range(chance, 0, G_N_ELEMENTS(fields));
            g_autofree char *value = g_strnfill(1U << g_rand_int_range(chance, 0, 18), 'x');

            g_string_append_printf(message, "%s %s\n", fields[kind], value);
            if (kind >= 2)
                g_string_append_printf(expected, "%s %s\n", fields[kind], value);
        }
        g_autofree char *output =
            rewritten(g_string_append(message, "\n" FORGERY)->str, steps, NULL);

        assert_true(g_str_equal(output, g_string_append(expected, "\n" FORGERY)->str));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_headers_come_first_but_join_nothing),
        cmocka_unit_test(only_the_first_subject_is_tagged),
        cmocka_unit_test(a_missing_subject_is_added_while_the_headers_last),
        cmocka_unit_test(a_forgery_goes_wherever_the_reading_cuts_it),
        cmocka_unit_test(all_else_is_copied_from_memory_file_and_input_alike),
    };

    model = model_open(SOURCE_DIR "/tests/fixtures/format-1/model", METHOD_NB, MODEL_MAPPED,
                       &(struct failure){0});
    int failed = model == NULL || cmocka_run_group_tests(tests, NULL, NULL) != 0;

    model_free(&model);
    return failed;
}
