/* The terms of long messages. */
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include "model/score/terms.h"

#include <cmocka.h>

struct terms_seen {
    size_t count;
    uint64_t sum;
};

static struct terms_seen see_terms(struct words words, enum term_kind kind, size_t paired_words)
{
    struct term_cursor cursor = {&words, .kind = kind, .paired_words = paired_words};
    struct term terms[TERM_BATCH];
    struct terms_seen seen = {0};

    for (size_t count; (count = terms_next(&cursor, terms)) > 0; seen.count += count) {
        for (size_t i = 0; i < count; i++)
            seen.sum += terms[i].key + terms[i].zone;
    }
    return seen;
}

static struct text repeated(GString *body, const char *piece, size_t count)
{
    g_string_truncate(body, 0);
    while (count-- > 0)
        g_string_append(body, piece);
    return (struct text){.fields = {{"", 0}, {"", 0}, {body->str, body->len}}};
}

static void pairs_end_after_their_limit(void **state)
{
    g_autoptr(GString) body = g_string_new(NULL);
    struct segmenter *segmenter = segmenter_new();
    struct text text = repeated(body, "one, два ", 500);
    struct words words = *segmenter_run(segmenter, &text);

    (void)state;
    assert_int_equal(see_terms(words, TERM_PAIR, 0).count, 999);
    assert_int_equal(see_terms(words, TERM_PAIR, 600).count, 599);
    assert_int_equal(see_terms(words, TERM_PART, 600).count, 1000);

    text = repeated(body, "한국 ", 500);
    assert_int_equal(see_terms(*segmenter_run(segmenter, &text), TERM_PAIR, 10).count, 499);
    segmenter_free(&segmenter);
}

static void the_trainer_sees_a_skimmed_opening_as_the_classifier_does(void **state)
{
    g_autoptr(GString) body = g_string_new(NULL);
    struct segmenter *segmenter = segmenter_new();
    struct text text =
        repeated(body, "今天的天气很好我们一起去公园散步然后回家吃饭看电视，ok。\n> 引用。\n", 100);

    (void)state;
    for (enum term_kind kind = 0; kind < TERM_TEXT_KINDS; kind++) {
        struct terms_seen live = see_terms(*segmenter_open(segmenter, &text), kind, 0);
        struct words whole = *segmenter_finish(segmenter);
        struct terms_seen trained = see_terms(words_opening(whole), kind, 0);
        bool is_skimmed = kind == TERM_PART || kind == TERM_MARK;

        assert_int_equal(live.count, trained.count);
        assert_int_equal(live.sum, trained.sum);
        assert_int_equal(live.count > 2 * whole.opening.count, is_skimmed);
    }
    segmenter_free(&segmenter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_end_after_their_limit),
        cmocka_unit_test(the_trainer_sees_a_skimmed_opening_as_the_classifier_does),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
