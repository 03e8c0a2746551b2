/* Where the gate draws its lines, and which stored reports it can go by. */
#include "trainer/retrain/gate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

/* Categories 0, 1 and so on, all of one size. */
static struct summary *archive_of(unsigned categories, unsigned each)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text,
                    "{\"id\": \"0\", \"messages\": %u, \"held_out\": {\"accuracy\": 0, "
                    "\"coverage\": 0}, \"categories\": {",
                    categories * each);
    for (unsigned i = 0; i < categories; i++)
        g_string_append_printf(text, "%s\"%u\": {\"messages\": %u}", i > 0 ? "," : "", i, each);
    return summary_parse(g_string_append(text, "}}")->str);
}

static bool size_passes(unsigned categories, unsigned each, unsigned then_categories,
                        unsigned then_each)
{
    g_autoptr(summary_t) before = archive_of(categories, each);
    g_autoptr(summary_t) now = archive_of(then_categories, then_each);
    struct failure failure;

    return gate_check_size(before, now, &failure);
}

static void seven_tenths_must_be_left(void **state G_GNUC_UNUSED)
{
    assert_true(size_passes(2, 100, 2, 70));
    assert_false(size_passes(2, 100, 2, 69));
    assert_true(size_passes(10, 10, 7, 100));
    assert_false(size_passes(10, 10, 6, 100));
    assert_true(size_passes(3, 10, 2, 100));
}

static void lesser_losses_are_listed(void **state G_GNUC_UNUSED)
{
    g_autoptr(summary_t) before = archive_of(2, 100);
    g_autoptr(summary_t) now = archive_of(1, 49);
    g_auto(GStrv) losses = gate_list_losses(before, now);
    g_auto(GStrv) none = gate_list_losses(now, before);

    assert_int_equal(g_strv_length(losses), 2);
    assert_string_equal(losses[0], "category \"0\" has shrunk from 100 to 49 messages");
    assert_string_equal(losses[1], "category \"1\" is gone; it had 100 messages");
    assert_null(none[0]);
}

static bool quality_passes(size_t held_out, double before, double now)
{
    struct failure failure;

    return gate_check_quality(&(struct summary){.held_out = held_out, .accuracy = before},
                              &(struct summary){.held_out = held_out, .accuracy = now}, &failure);
}

static void a_fall_in_accuracy_must_be_beyond_chance(void **state G_GNUC_UNUSED)
{
    assert_true(quality_passes(20000, 0.9, 0.85));
    assert_false(quality_passes(20000, 0.9, 0.84));
    assert_true(quality_passes(20, 0.9, 0.65));
    assert_false(quality_passes(20, 0.9, 0.5));
    assert_true(quality_passes(0, 0.9, 0));
}

static void tagging_must_not_stop(void **state G_GNUC_UNUSED)
{
    const struct coverage tagging = {.precision = 0.98, .reached = true, .point.coverage = 0.5};
    const struct coverage silent = {.precision = 0.98};
    struct failure failure;

    assert_true(gate_check_precision(&tagging, &(struct summary){.coverage = 0.01}, &failure));
    assert_true(gate_check_precision(&silent, &(struct summary){0}, &failure));
    assert_false(gate_check_precision(&tagging, &(struct summary){0}, &failure));
    assert_int_equal(failure.status, GATE_REFUSED);
}

static void a_damaged_report_is_no_summary(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {NULL, "", "{", "{}", "[]", "{\"messages\": 90}"};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_null(summary_parse(texts[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seven_tenths_must_be_left),
        cmocka_unit_test(lesser_losses_are_listed),
        cmocka_unit_test(a_fall_in_accuracy_must_be_beyond_chance),
        cmocka_unit_test(tagging_must_not_stop),
        cmocka_unit_test(a_damaged_report_is_no_summary),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
