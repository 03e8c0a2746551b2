#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "trainer/base/safe_text.h"
#include "trainer/cli/table.h"
#include "trainer/eval/evaluation.h"

#include <cmocka.h>

#define assert_near(value, expected) assert_float_equal(value, expected, 1e-6)
#define PREDICTION(...)          \
    {                            \
        __VA_ARGS__, .margin = 0 \
    }

static void figures_match_a_worked_example(void **state)
{
    struct evaluation *evaluation = evaluation_new((const char *const[]){"a", "b", "unused"}, 3);
    int lacking = evaluation_add_category(evaluation, "lacking", false);
    const struct prediction predictions[] = {
        PREDICTION(0, 0, true, 1.0),   PREDICTION(0, 0, true, 0.9),
        PREDICTION(0, 1, true, 0.95),  PREDICTION(0, 1, false, 0.5),
        PREDICTION(1, 1, false, 0.55), PREDICTION(1, NO_CATEGORY, false, 0),
        PREDICTION(1, 1, true, 0.75),  PREDICTION(lacking, 0, false, 0.35),
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(predictions); i++)
        evaluation_add(evaluation, predictions[i]);
    evaluation_finish(evaluation);

    assert_near(evaluation->accuracy, 4.0 / 8);
    assert_near(evaluation->coverage, 4.0 / 8);
    assert_near(evaluation->precision, 3.0 / 4);
    assert_near(evaluation_category(evaluation, 0)->precision, 2.0 / 3);
    assert_near(evaluation_category(evaluation, 0)->recall, 2.0 / 4);
    assert_near(evaluation->macro_f1, (4.0 / 7 + 4.0 / 7 + 0) / 3);
    assert_near(evaluation->calibration_error, (0.85 + 0.25 + 0.05 + 0.35) / 8);
    assert_int_equal(evaluation->confusions->len, 3);
    assert_int_equal(evaluation_confusion(evaluation, 0)->truth, 0);
    assert_int_equal(evaluation_confusion(evaluation, 0)->best, 1);
    assert_int_equal(evaluation_confusion(evaluation, 0)->count, 2);
    evaluation_free(&evaluation);
}

static void mcnemar_is_the_exact_binomial_test(void **state)
{
    (void)state;
    assert_near(comparison_p_value(0, 0), 1);
    assert_near(comparison_p_value(7, 7), 1);
    assert_near(comparison_p_value(0, 6), 2.0 / 64);
    assert_near(comparison_p_value(8, 2), 2.0 * (1 + 10 + 45) / 1024);
    /* Too many for 2^-n to be a double; the normal approximation gives 0.0466. */
    assert_float_equal(comparison_p_value(5100, 4900), 0.0466, 1e-3);
}

static void tables_align_wide_and_combining_characters(void **state)
{
    struct table *table = table_new("lrl");
    char printed[256] = "";
    FILE *out = fmemopen(printed, sizeof(printed), "w");

    (void)state;
    table_add(table, "name\tn\tnote");
    table_add(table, "%s\t%d\t", "日本語", 12);
    table_add(table, "%s\t%d\t%s", "e\u0301", 345, "\033[2J");
    table_print(table, out);
    table_free(&table);
    fclose(out);
    assert_string_equal(printed, "name      n  note\n"
                                 "日本語   12\n"
                                 "e\u0301       345  \uFFFD[2J\n");
}

static void any_bytes_become_safe_text(void **state)
{
    const char *text = "a\"\\\n\xff旅\xc2\x9b\xe6\x97";
    g_autofree char *shown = safe_text(text);
    g_autoptr(GString) json = g_string_new(NULL);

    (void)state;
    safe_text_append_json(json, text);
    assert_string_equal(shown, "a\"\\\uFFFD\uFFFD旅\uFFFD\uFFFD\uFFFD");
    assert_string_equal(json->str, "\"a\\u0022\\u005c\\u000a\uFFFD旅\\u009b\uFFFD\uFFFD\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_match_a_worked_example),
        cmocka_unit_test(mcnemar_is_the_exact_binomial_test),
        cmocka_unit_test(tables_align_wide_and_combining_characters),
        cmocka_unit_test(any_bytes_become_safe_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
