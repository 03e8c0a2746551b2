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

    return gate_check_size(&(struct gate){.before = before, .now = now}, &failure);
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

static bool passes(struct summary before, struct summary now, bool mailbox)
{
    g_autoptr(GArray) categories = g_array_new(false, false, sizeof(struct category_size));
    const struct gate gate = {&before, &now, false, mailbox};
    struct failure failure;

    before.categories = now.categories = categories;
    return gate_check_size(&gate, &failure) && gate_check_quality(&gate, &failure);
}

static bool quality_passes(size_t held_out, double before, double now)
{
    return passes((struct summary){.held_out = held_out, .accuracy = before},
                  (struct summary){.held_out = held_out, .accuracy = now}, false);
}

static void a_fall_in_accuracy_must_be_beyond_chance(void **state G_GNUC_UNUSED)
{
    assert_true(quality_passes(20000, 0.9, 0.85));
    assert_false(quality_passes(20000, 0.9, 0.84));
    assert_true(quality_passes(20, 0.9, 0.65));
    assert_false(quality_passes(20, 0.9, 0.5));
    assert_true(quality_passes(0, 0.9, 0));
}

static void a_mailbox_may_be_tidied_but_not_muddled(void **state G_GNUC_UNUSED)
{
    const struct summary before = {.distinct = 1000, .held_out = 200, .accuracy = 0.95};
    const struct summary tidied = {.distinct = 100, .held_out = 20, .accuracy = 0.5};
    const struct summary muddled = {.distinct = 1000, .held_out = 200, .accuracy = 0.5};

    assert_true(passes(before, tidied, true));
    assert_false(passes(before, tidied, false));
    assert_false(passes(before, muddled, true));
}

static void inbox_mail_is_judged_and_corrections_pass(void **state G_GNUC_UNUSED)
{
    const struct summary before = {.inbox_held_out = 200, .filed_away = 0.02, .corrections = 30};
    struct summary now = {.inbox_held_out = 200, .filed_away = 0.25, .corrections = 30};

    assert_false(passes(before, now, true));
    now.corrections += 40;
    assert_true(passes(before, now, true));
    now.corrections = 30;
    now.min_confidence = 0.5;
    assert_true(passes(before, now, true));
}

static void
near_duplicates_count_as_few_unless_the_old_report_counted_them(void **state G_GNUC_UNUSED)
{
    const struct summary flooded = {.messages = 1000, .distinct = 200, .near_duplicates = 9000};
    const struct summary clean = {.messages = 190, .distinct = 190};

    assert_true(passes(flooded, clean, false));
    assert_true(passes((struct summary){.messages = 10000, .rough = true}, flooded, false));
    assert_false(passes((struct summary){.distinct = 1000}, flooded, false));
}

static void tagging_must_not_stop(void **state G_GNUC_UNUSED)
{
    const struct coverage tagging = {.precision = 0.98, .reached = true, .point.coverage = 0.5};
    const struct coverage silent = {.precision = 0.98};
    g_autoptr(summary_t) before = archive_of(2, 100);
    g_autoptr(summary_t) now = archive_of(2, 99);
    struct gate gate = {.before = before, .now = now};
    struct failure failure;

    assert_true(gate_check_precision(&gate, &silent, &failure));
    assert_false(gate_check_precision(&gate, &tagging, &failure));
    assert_int_equal(failure.status, GATE_REFUSED);
    now->coverage = 0.01;
    assert_true(gate_check_precision(&gate, &tagging, &failure));
    now->coverage = 0;
    gate.mailbox = true;
    assert_true(gate_check_precision(&gate, &tagging, &failure));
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
        cmocka_unit_test(a_mailbox_may_be_tidied_but_not_muddled),
        cmocka_unit_test(inbox_mail_is_judged_and_corrections_pass),
        cmocka_unit_test(near_duplicates_count_as_few_unless_the_old_report_counted_them),
        cmocka_unit_test(tagging_must_not_stop),
        cmocka_unit_test(a_damaged_report_is_no_summary),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
