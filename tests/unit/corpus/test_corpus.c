/* What the corpus keeps, and how much each message counts. */
#include "tests/unit/corpus/sorted_mail.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "model/score/verdict.h"

static void assert_weight(const struct sorted_mail *mail, const char *category, const char *body,
                          float weight)
{
    const struct example *example = find_example(mail, category, body);

    assert_non_null(example);
    assert_float_equal(example->weight, weight, 1e-6);
}

static void assert_same_words(const struct words *actual, const struct words *expected)
{
    assert_int_equal(actual->count, expected->count);
    for (size_t i = 0; i < expected->count; i++) {
        struct word word = actual->list[i];

        assert_memory_equal(actual->text + word.offset, expected->text + expected->list[i].offset,
                            expected->list[i].length);
        word.offset = expected->list[i].offset;
        assert_memory_equal(&word, &expected->list[i], sizeof(word));
    }
}

/* Enough different words that the later ones need long codes. */
static void words_come_back_as_the_segmenter_gave_them(void **state)
{
    struct sorted_mail *mail = *state;
    struct segmenter *segmenter = segmenter_new();
    g_autoptr(GArray) buffer = g_array_new(false, false, sizeof(struct word));

    for (int i = 0; i < 70; i++) {
        g_autoptr(GString) body = g_string_new("北京 北京大学, Grüße!\n> quoted\n");

        for (int j = 0; j < 2000; j++)
            g_string_append_printf(body, j % 50 == 0 ? "\n> w%dx%d\n" : "w%dx%d ", i, j);
        add_letter(mail, (struct letter){.category = i % 2 == 0 ? "a" : "b",
                                         .body = text_of(mail, "%s\n-- \nme", body->str),
                                         .subject = "北京"});
    }

    const struct corpus *corpus = sorted_mail_build(mail);

    assert_int_equal(corpus->example_count, 70);
    for (size_t i = 0; i < corpus->example_count; i++) {
        const char *body = corpus->examples[i].source;
        struct text text = {.fields = {{"北京", strlen("北京")}, {"", 0}, {body, strlen(body)}}};
        struct words words = corpus_words(corpus, i, buffer);

        assert_same_words(&words, segmenter_run(segmenter, &text));
    }
    segmenter_free(&segmenter);
}

/* Enough words to fill several blocks of the store. */
static void a_last_pass_may_free_the_words_behind_it(void **state)
{
    struct sorted_mail *mail = *state;
    g_autoptr(GArray) buffer = g_array_new(false, false, sizeof(struct word));
    g_autoptr(GString) body = g_string_new(NULL);

    while (body->len < 60000)
        g_string_append(body, "a b ");
    for (int i = 0; i < 160; i++) {
        /* One each, or they would be near-duplicates. */
        add_letter(
            mail, (struct letter){.category = text_of(mail, "%03d", i), .body = body->str + 2 * i});
    }
    sorted_mail_build(mail);

    struct corpus *corpus = mail->corpus;
    g_autofree uint32_t *order = corpus_storage_order(corpus);
    void *first_page =
        (void *)((uintptr_t)corpus->examples[order[0]].words & -(uintptr_t)getpagesize());

    assert_int_equal(corpus->example_count, 160);
    for (size_t i = 0; i < corpus->example_count; i++) {
        corpus_drop_words_before(corpus, order[i]);
        assert_int_equal(corpus_words(corpus, order[i], buffer).count,
                         30000 - corpus->examples[order[i]].category);
    }
    assert_int_equal(msync(first_page, 1, MS_ASYNC), -1);
}

static void copies_count_once_and_shared_mail_by_halves(void **state)
{
    struct sorted_mail *mail = *state;

    add_letter(mail, (struct letter){.category = "b", .body = "Same words", .text = "same  words"});
    add_letter(mail, (struct letter){.category = "b", .body = "Same words"});
    add_letter(mail, (struct letter){.category = "b", .body = "words same"});
    add_letter(mail, (struct letter){.category = "b", .body = " \n"});
    add_letter(mail, (struct letter){.category = "b", .body = "?! ..."});
    add_letter(mail, (struct letter){.category = "b", .body = "both"});
    add_letter(mail, (struct letter){.category = "a", .body = "both"});
    assert_int_equal(sorted_mail_build(mail)->example_count, 4);
    assert_string_equal(mail->corpus->categories[0], "a");
    assert_weight(mail, "b", "Same words", 1);
    assert_weight(mail, "a", "both", 0.5F);
    assert_weight(mail, "b", "both", 0.5F);
    assert_int_equal(count_skipped(mail, "b", "duplicate"), 1);
    assert_int_equal(count_skipped(mail, "b", "without words"), 2);
    assert_int_equal(mail->notes.shared, 1);
    assert_string_equal(mail->notes.shared_source, "both");
}

static void a_stored_verdict_sets_the_weight(void **state)
{
    static const struct {
        const char *verdict;
        bool unread;
        float weight;
    } cases[] = {
        {NULL, true, 1},         {"a", false, 1},      {"a", true, 0.1F},
        {"b", false, 3},         {"b", true, 3},       {UNSURE_NAME, true, 1},
        {UNSURE_NAME, false, 1}, {"forged", false, 1}, {"forged", true, 0.1F},
    };
    struct sorted_mail *mail = *state;

    add_letter(mail, (struct letter){.category = "b", .body = "other"});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        add_letter(mail, (struct letter){.category = "a",
                                         .body = text_of(mail, "case %c", (int)('a' + i)),
                                         .verdict = cases[i].verdict,
                                         .unread = cases[i].unread});
    }
    sorted_mail_build(mail);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_weight(mail, "a", text_of(mail, "case %c", (int)('a' + i)), cases[i].weight);
    assert_int_equal(mail->notes.corrections, 2);
    assert_int_equal(mail->notes.unchecked, 2);
}

static void a_copy_is_no_correction(void **state)
{
    struct sorted_mail *mail = *state;

    add_letter(mail, (struct letter){.category = "a", .body = "copied", .verdict = "a"});
    add_letter(mail, (struct letter){.category = "b", .body = "copied", .verdict = "a"});
    sorted_mail_build(mail);
    assert_weight(mail, "b", "copied", 0.5F);
    assert_int_equal(mail->notes.corrections, 0);
}

static void mail_that_followed_its_thread_is_no_correction(void **state)
{
    struct sorted_mail *mail = *state;

    add_letter(mail, (struct letter){"a", "reply", .verdict = "b", .by_thread = true});
    add_letter(mail, (struct letter){"b", "other", .age = 0});
    sorted_mail_build(mail);
    assert_weight(mail, "a", "reply", 1);
    assert_int_equal(mail->notes.corrections, 0);
}

/* The archive ended long ago, and ages count from then. */
static void the_inbox_teaches_only_what_someone_left_there(void **state)
{
    static const struct {
        struct letter letter;
        float weight;
    } cases[] = {
        {{.body = "read", .age = 100}, 1},
        {{.body = "unsure", .age = 100, .verdict = UNSURE_NAME}, 1},
        {{.body = "long unread", .age = 104, .unread = true}, 1},
        {{.body = "just come", .age = 102, .unread = true}, 0},
        {{.body = "only tagged", .age = 110, .verdict = "a"}, 0},
        {{.body = "dragged back", .age = 100, .verdict = "a", .unread = true, .auto_filed = true},
         6},
        {{.body = "filed", .age = 110, .verdict = "a", .auto_filed = true}, 0},
    };
    struct sorted_mail *mail = *state;

    add_letter(mail, (struct letter){"a", "filed", .age = 110});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct letter letter = cases[i].letter;

        letter.kind = MAIL_LEFT;
        add_letter(mail, letter);
    }
    assert_int_equal(sorted_mail_build(mail)->category_count, 1);
    assert_int_equal(mail->corpus->class_count, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (cases[i].weight > 0)
            assert_weight(mail, TALLY_INBOX, cases[i].letter.body, cases[i].weight);
        else
            assert_null(find_example(mail, TALLY_INBOX, cases[i].letter.body));
    }
    assert_weight(mail, "a", "filed", 1);
    assert_int_equal(mail->notes.corrections, 1);
}

static void unsorted_mail_is_kept_apart_and_once(void **state)
{
    struct sorted_mail *mail = *state;

    add_letter(mail, (struct letter){"a", "filed", .age = 0});
    add_letter(mail, (struct letter){"b", "other", .age = 0});
    add_letter(mail, (struct letter){.body = "filed", .kind = MAIL_UNSORTED});
    add_letter(mail, (struct letter){.body = "new", .kind = MAIL_UNSORTED});
    add_letter(mail, (struct letter){.body = "new", .kind = MAIL_UNSORTED});
    assert_int_equal(sorted_mail_build(mail)->example_count, 2);
    assert_int_equal(mail->corpus->class_count, 2);
    assert_int_equal(mail->corpus->unsorted_count, 1);
    assert_string_equal(mail->corpus->unsorted[0].source, "new");
}

static void a_flood_of_notices_counts_as_few(void **state)
{
    static const char *const hosts[] = {"alpha", "beta", "gamma"};
    struct sorted_mail *mail = *state;
    size_t kept = 0;
    size_t counted = 0;

    add_letters(mail, 40, (struct letter){"a", "real", .age = 0});
    add_letters(mail, 40, (struct letter){"b", "other", .age = 0});
    for (int i = 0; i < 5000; i++) {
        add_letter(
            mail,
            (struct letter){
                "a",
                text_of(
                    mail,
                    "job %d on %s ended with status 0x%x after %d seconds, see the log for more", i,
                    hosts[i % 3], i, i % 60),
                .age = 0});
    }
    sorted_mail_build(mail);
    for (size_t i = 0; i < mail->corpus->example_count; i++) {
        const struct example *example = &mail->corpus->examples[i];

        if (!g_str_has_prefix(example->source, "job")) {
            assert_true(example->weight == 1 && !example->redundant);
            continue;
        }
        assert_false(example->held_out && example->redundant);
        counted += !example->redundant;
        kept++;
    }
    assert_in_range(kept, 100, 800);
    assert_in_range(counted, 5, 120);
    assert_int_equal(mail->corpus->example_count, 80 + kept);
    assert_int_equal(mail->notes.near_duplicates, 5000 - kept);
    assert_int_equal(count_skipped(mail, "a", "near-duplicate"), 5000 - kept);
}

static void old_mail_goes_and_corrections_stay_longer(void **state)
{
    struct sorted_mail *mail = *state;

    mail->settings.max_age_days = 100;
    add_letter(mail, (struct letter){.category = "a", .body = "recent", .age = 99});
    add_letter(mail, (struct letter){.category = "a", .body = "old", .age = 101});
    add_letter(mail, (struct letter){.category = "a", .body = "moved", .age = 299, .verdict = "b"});
    add_letter(mail, (struct letter){.category = "a", .body = "older", .age = 301, .verdict = "b"});
    add_letter(mail, (struct letter){.category = "b", .body = "undated"});
    add_letter(mail, (struct letter){.category = "aged out", .body = "last", .age = 200});
    assert_int_equal(sorted_mail_build(mail)->example_count, 3);
    assert_int_equal(mail->corpus->category_count, 2);
    assert_non_null(find_example(mail, "a", "recent"));
    assert_non_null(find_example(mail, "a", "moved"));
    assert_non_null(find_example(mail, "b", "undated"));
    assert_int_equal(count_skipped(mail, "a", "too old"), 2);
}

static void an_old_copy_does_not_take_a_new_one_with_it(void **state)
{
    struct sorted_mail *mail = *state;

    mail->settings.max_age_days = 100;
    add_letter(mail, (struct letter){.category = "a", .body = "daily notice", .age = 101});
    add_letter(mail, (struct letter){.category = "a", .body = "daily notice", .age = 1});
    add_letter(mail, (struct letter){.category = "b", .body = "other"});
    assert_non_null(sorted_mail_build(mail));
    assert_non_null(find_example(mail, "a", "daily notice"));
}

static void a_full_category_keeps_corrections_and_then_the_newest(void **state)
{
    struct sorted_mail *mail = *state;

    mail->settings.max_messages = 2;
    add_letter(mail, (struct letter){.category = "a", .body = "moved", .age = 90, .verdict = "b"});
    add_letter(mail, (struct letter){.category = "a", .body = "newer", .age = 5});
    add_letter(mail, (struct letter){.category = "a", .body = "older", .age = 6});
    add_letter(mail, (struct letter){.category = "a", .body = "from the future", .age = -900});
    add_letter(
        mail,
        (struct letter){.category = "a", .body = "ours", .age = 1, .verdict = "a", .unread = true});
    add_letter(mail, (struct letter){.category = "b", .body = "other"});
    assert_int_equal(sorted_mail_build(mail)->example_count, 3);
    assert_non_null(find_example(mail, "a", "moved"));
    assert_non_null(find_example(mail, "a", "newer"));
    assert_int_equal(count_skipped(mail, "a", "over max_messages"), 3);
}

static void too_few_or_too_many_categories_are_refused(void **state)
{
    struct sorted_mail *mail = *state;

    assert_null(sorted_mail_build(mail));
    add_letter(mail, (struct letter){.category = "lone", .body = "words"});
    add_letter(mail, (struct letter){.category = "blank", .body = ""});
    assert_null(sorted_mail_build(mail));
    assert_non_null(strstr(mail->failure.text, "only one category, \"lone\""));
    assert_true(mail->notes.too_little);
    for (int i = 1; i < CATEGORY_LIMIT; i++)
        add_letter(mail, (struct letter){.category = text_of(mail, "c%d", i), .body = "words"});
    assert_non_null(sorted_mail_build(mail));
    add_letter(mail, (struct letter){.category = "one more", .body = "words"});
    assert_null(sorted_mail_build(mail));
    assert_non_null(strstr(mail->failure.text, "1001 categories"));
    assert_false(mail->notes.too_little);
}

static void add_random_letter(struct sorted_mail *mail, GRand *random)
{
    static const char *const names[] = {"a", "b", "c", NULL};
    int body = g_rand_int_range(random, 0, 600);

    add_letter(mail,
               (struct letter){
                   .category = names[g_rand_int_range(random, 0, 3)],
                   .body = text_of(mail, g_rand_boolean(random) ? "text %d" : "TEXT %d", body),
                   .subject = text_of(mail, "topic %d", body % 300),
                   .id = text_of(mail, "<%d>", g_rand_int_range(random, 0, 9000)),
                   .references = body % 3 == 0 ? text_of(mail, "<%d>", body % 200) : NULL,
                   .verdict = names[g_rand_int_range(random, 0, 4)],
                   .age = g_rand_int_range(random, 0, 20),
                   .unread = g_rand_int_range(random, 0, 5) == 0,
               });
}

static char *describe(const struct corpus *corpus)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < corpus->example_count; i++) {
        const struct example *example = &corpus->examples[i];

        g_string_append_printf(text, "%s %u %g %lld %llx %d\n", example->source, example->category,
                               example->weight, (long long)example->date,
                               (unsigned long long)example->thread, example->held_out);
    }
    return g_string_free(text, false);
}

static void the_order_of_the_mail_does_not_matter(void **state)
{
    struct sorted_mail *mail = *state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    mail->settings.max_messages = 150;
    for (int i = 0; i < 700; i++)
        add_random_letter(mail, random);

    g_autofree char *expected = describe(sorted_mail_build(mail));
    struct letter *letters = &g_array_index(mail->letters, struct letter, 0);

    for (int round = 0; round < 5; round++) {
        for (int i = (int)mail->letters->len - 1; i > 0; i--) {
            struct letter *other = &letters[g_rand_int_range(random, 0, i + 1)];
            struct letter letter = *other;

            *other = letters[i];
            letters[i] = letter;
        }

        g_autofree char *actual = describe(sorted_mail_build(mail));

        assert_string_equal(actual, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SORTED_MAIL_TEST(words_come_back_as_the_segmenter_gave_them),
        SORTED_MAIL_TEST(a_last_pass_may_free_the_words_behind_it),
        SORTED_MAIL_TEST(copies_count_once_and_shared_mail_by_halves),
        SORTED_MAIL_TEST(a_stored_verdict_sets_the_weight),
        SORTED_MAIL_TEST(a_copy_is_no_correction),
        SORTED_MAIL_TEST(mail_that_followed_its_thread_is_no_correction),
        SORTED_MAIL_TEST(the_inbox_teaches_only_what_someone_left_there),
        SORTED_MAIL_TEST(unsorted_mail_is_kept_apart_and_once),
        SORTED_MAIL_TEST(a_flood_of_notices_counts_as_few),
        SORTED_MAIL_TEST(old_mail_goes_and_corrections_stay_longer),
        SORTED_MAIL_TEST(an_old_copy_does_not_take_a_new_one_with_it),
        SORTED_MAIL_TEST(a_full_category_keeps_corrections_and_then_the_newest),
        SORTED_MAIL_TEST(too_few_or_too_many_categories_are_refused),
        SORTED_MAIL_TEST(the_order_of_the_mail_does_not_matter),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
