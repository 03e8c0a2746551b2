/* Threads, and which of them are held out. */
#include "tests/unit/corpus/sorted_mail.h"

static uint64_t thread_of(const struct sorted_mail *mail, const char *body)
{
    return find_example(mail, "a", body)->thread;
}

static void threads_follow_references_or_else_the_subject(void **state)
{
    static const struct letter letters[] = {
        {"a", "root", .subject = "Lost key", .id = "<1@x>"},
        {"a", "renamed", .subject = "Locks", .id = "<2@x>", .references = "<1@x>"},
        {"a", "grandchild", .references = "Jo's note <gone@x> <2@x>"},
        {"a", "bare reply", .subject = "RE: Fwd: lost  key"},
        {"a", "chinese reply", .subject = "回复：Lost key"},
        {"a", "namesake", .subject = "Re: Lost key", .references = "<9@x>"},
        {"a", "untitled", .subject = "Re:", .id = "<>"},
        {"a", "untitled too", .subject = "Re:", .id = "<>"},
        {"b", "elsewhere", .references = "<1@x>"},
    };
    struct sorted_mail *mail = *state;

    g_array_append_vals(mail->letters, letters, G_N_ELEMENTS(letters));
    sorted_mail_build(mail);
    for (size_t i = 1; i < 5; i++)
        assert_int_equal(thread_of(mail, letters[i].body), thread_of(mail, "root"));
    assert_int_equal(find_example(mail, "b", "elsewhere")->thread, thread_of(mail, "root"));
    assert_int_not_equal(thread_of(mail, "namesake"), thread_of(mail, "root"));
    assert_int_not_equal(thread_of(mail, "untitled"), thread_of(mail, "untitled too"));
}

static void the_newest_fifth_is_held_out_whatever_its_category(void **state)
{
    struct sorted_mail *mail = *state;

    for (int age = 1; age <= 100; age++) {
        const char *category = age <= 6 ? "new" : age > 70 ? "old" : "lasting";

        add_letters(mail, 1, (struct letter){category, text_of(mail, "day %d", age), .age = age});
    }
    assert_true(sorted_mail_build(mail)->dated);
    assert_int_equal(count_held_out(mail, "old"), 0);
    assert_int_equal(count_held_out(mail, "lasting"), 14);
    assert_true(find_example(mail, "lasting", "day 20 0")->held_out);
    assert_int_equal(count_held_out(mail, "new"), 3);
    assert_true(find_example(mail, "new", "day 3 0")->held_out);
}

static void dates_that_tell_nothing_leave_whole_threads(void **state)
{
    struct sorted_mail *mail = *state;

    for (int i = 1; i <= 25; i++) {
        const char *topic = text_of(mail, "topic %d", i);

        add_letters(mail, 4, (struct letter){"a", topic, .subject = topic, .age = 7});
    }
    add_letters(mail, 50, (struct letter){"b", "other", .age = 7});
    assert_false(sorted_mail_build(mail)->dated);
    assert_int_equal(count_held_out(mail, "a"), 20);
    assert_int_equal(count_held_out(mail, "b"), 10);
    assert_int_equal(mail->notes.parted, 0);
}

static void shared_mail_and_threads_keep_to_one_side(void **state)
{
    struct sorted_mail *mail = *state;

    for (int i = 0; i < 60; i++) {
        const char *topic = text_of(mail, "topic %d", i);

        add_letters(mail, 1 + i % 3, (struct letter){"a", topic, .subject = topic});
        add_letters(mail, 1 + i % 5, (struct letter){i % 2 ? "b" : "c", topic, .subject = topic});
    }

    const struct corpus *corpus = sorted_mail_build(mail);

    assert_in_range(count_held_out(mail, "a"), 12, 30);
    for (size_t i = 0; i < corpus->example_count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (corpus->examples[i].thread == corpus->examples[j].thread)
                assert_int_equal(corpus->examples[i].held_out, corpus->examples[j].held_out);
        }
    }
}

static void a_category_of_one_thread_is_split_but_never_emptied(void **state)
{
    struct sorted_mail *mail = *state;

    add_letters(mail, 100, (struct letter){"notices", "notice", .subject = "Invoice"});
    for (int size = 1; size <= 3; size++) {
        const char *name = text_of(mail, "of %d", size);

        add_letters(mail, size, (struct letter){name, name, .subject = name});
    }
    sorted_mail_build(mail);
    assert_in_range(count_held_out(mail, "notices"), 10, 20);
    assert_int_equal(count_held_out(mail, "of 1"), 0);
    assert_int_equal(count_held_out(mail, "of 2"), 0);
    assert_int_equal(count_held_out(mail, "of 3"), 1);
    assert_int_equal(mail->notes.parted, count_held_out(mail, "notices") + 1);
}

static size_t count_held_out_like(const struct sorted_mail *mail, const char *stem)
{
    size_t count = 0;

    for (size_t i = 0; i < mail->corpus->example_count; i++) {
        const struct example *example = &mail->corpus->examples[i];

        count += example->held_out && g_str_has_prefix(example->source, stem);
    }
    return count;
}

static void the_estimate_has_no_unchecked_mail_and_no_excess_of_mistakes(void **state)
{
    struct sorted_mail *mail = *state;

    add_letters(mail, 400, (struct letter){"a", "filed", .age = 50});
    add_letters(mail, 100, (struct letter){"a", "ours", .verdict = "a", .age = 1, .unread = true});
    add_letters(mail, 40, (struct letter){"a", "moved", .verdict = "b", .age = 1});
    add_letters(mail, 40, (struct letter){"a", "hard", .verdict = "unsure", .age = 1});
    add_letters(mail, 5, (struct letter){"b", "other", .age = 1});
    sorted_mail_build(mail);
    assert_int_equal(count_held_out_like(mail, "hard"), 0);
    assert_int_equal(count_held_out_like(mail, "ours"), 0);
    assert_int_equal(count_held_out_like(mail, "moved"), 0);
    assert_int_equal(count_held_out_like(mail, "filed"), 80);

    add_letters(mail, 100, (struct letter){"a", "read", .verdict = "a", .age = 2});
    sorted_mail_build(mail);
    assert_int_equal(count_held_out_like(mail, "ours"), 0);
    assert_in_range(count_held_out_like(mail, "moved"), 10, 30);
}

static void a_large_archive_holds_out_a_bounded_number(void **state)
{
    struct sorted_mail *mail = *state;

    add_letters(mail, 120000, (struct letter){"large", "large", .age = 0});
    add_letters(mail, 25, (struct letter){"small", "small", .age = 0});
    sorted_mail_build(mail);
    assert_in_range(count_held_out(mail, "large"), 19900, 20000);
    assert_int_equal(count_held_out(mail, "small"), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SORTED_MAIL_TEST(threads_follow_references_or_else_the_subject),
        SORTED_MAIL_TEST(the_newest_fifth_is_held_out_whatever_its_category),
        SORTED_MAIL_TEST(dates_that_tell_nothing_leave_whole_threads),
        SORTED_MAIL_TEST(shared_mail_and_threads_keep_to_one_side),
        SORTED_MAIL_TEST(a_category_of_one_thread_is_split_but_never_emptied),
        SORTED_MAIL_TEST(the_estimate_has_no_unchecked_mail_and_no_excess_of_mistakes),
        SORTED_MAIL_TEST(a_large_archive_holds_out_a_bounded_number),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
