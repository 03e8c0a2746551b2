/* The quick paths against the plain ones and against ICU, on seeded random text. */
#include <unicode/ubrk.h>
#include <unicode/unorm2.h>

#include "model/words/ascii.h"
#include "model/words/fold.h"
#include "tests/unit/words/spelling.h"

enum {
    ROUNDS = 3000,
    LENGTH_MAX = 300
};

/* Rich in joiners, and now and then in long words. */
static char *random_ascii(GRand *random)
{
    static const char *const alphabets[] = {"az09@_.',;: -", "abcdefgh1.", "19.,;'a", "___@."};
    const char *alphabet = alphabets[g_rand_int(random) % G_N_ELEMENTS(alphabets)];
    size_t length = g_rand_int(random) % LENGTH_MAX;
    char *text = g_malloc0(length + 1);

    for (size_t i = 0; i < length; i++) {
        if (g_rand_int(random) % 40 == 0)
            text[i] = g_ascii_tolower((char)g_rand_int_range(random, ' ', 0x80));
        else
            text[i] = alphabet[g_rand_int(random) % strlen(alphabet)];
    }
    return text;
}

static char *random_choices(GRand *random, const char *const *choices, size_t count)
{
    GString *text = g_string_new("");

    for (size_t length = g_rand_int(random) % 25; length > 0; length--)
        g_string_append(text, choices[g_rand_int(random) % count]);
    return g_string_free(text, FALSE);
}

static void assert_same_as_plain(void (*scanner)(struct word_list *, size_t, size_t),
                                 const char *ascii)
{
    char text[MARGIN_BEFORE + LENGTH_MAX + MARGIN_AFTER] = {0};
    struct word expected[LENGTH_MAX], found[LENGTH_MAX];
    struct word_list plain = {.text = text, .next = expected},
                     quick = {.text = text, .next = found};
    size_t end = MARGIN_BEFORE + g_strlcpy(text + MARGIN_BEFORE, ascii, LENGTH_MAX);

    ascii_cut_plain(&plain, MARGIN_BEFORE, end);
    scanner(&quick, MARGIN_BEFORE, end);
    assert_int_equal(quick.next - found, plain.next - expected);
    assert_memory_equal(found, expected, (size_t)(quick.next - found) * sizeof(struct word));
}

static void scanners_agree(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *ascii = random_ascii(random);

        assert_same_as_plain(ascii_cut, ascii);
#ifdef __x86_64__
        assert_same_as_plain(ascii_cut_sse2, ascii);
#endif
    }
}

static void append_piece(GString *out, const char *text, int32_t begin, int32_t end)
{
    g_autofree char *piece = g_strndup(text + begin, (size_t)(end - begin));

    if (strpbrk(piece, "abcdefghijklmnopqrstuvwxyz0123456789")) {
        if (end - begin <= WORD_LENGTH_MAX)
            g_string_append_printf(out, " %s", piece);
        return;
    }
    for (int32_t i = begin; i < end; i++) {
        if (g_ascii_ispunct(text[i]) && (i == 0 || text[i - 1] != text[i]))
            g_string_append_printf(out, " %c", text[i]);
    }
}

/* ICU sees stand-ins for '@' and ':', on which its versions differ. */
static char *cut_by_icu(UBreakIterator *breaker, const char *text)
{
    GString *out = g_string_new("x");
    UErrorCode status = U_ZERO_ERROR;
    UChar units[LENGTH_MAX];
    int32_t count = 0;

    for (; text[count]; count++)
        units[count] = text[count] == '@' ? 'a' : text[count] == ':' ? '!' : text[count];
    ubrk_setText(breaker, units, count, &status);
    for (int32_t begin = 0, end; (end = ubrk_next(breaker)) != UBRK_DONE; begin = end)
        append_piece(out, text, begin, end);
    return g_string_free(out, FALSE);
}

static void ascii_agrees_with_icu(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaker = ubrk_open(UBRK_WORD, "", NULL, 0, &status);

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *ascii = random_ascii(random);
        g_autofree char *body = g_strconcat("x ", ascii, NULL);
        g_autofree char *expected = cut_by_icu(breaker, ascii);

        assert_words(body, expected);
    }
    ubrk_close(breaker);
}

/* Greek beta is as long as "bb", and sends the words around it through ICU. */
static void ascii_agrees_with_the_general_path(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *ascii = random_ascii(random);
        g_autoptr(GString) body = g_string_new(ascii);

        g_string_replace(body, "b", "c", 0);
        g_string_replace(body, "a", "bb", 0);
        g_autofree char *expected = spell(cut_body(body->str));
        g_string_replace(body, "bb", "β", 0);
        g_autofree char *spelt = spell(cut_body(body->str));
        g_autoptr(GString) found = g_string_new(spelt);
        g_string_replace(found, "β", "bb", 0);
        assert_string_equal(found->str, expected);
    }
}

static void neighbours_do_not_change_ascii_words(void **state)
{
    static const char *const neighbours[] = {"中", "カ", "の", "한", "ก", "。", "😀"};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const char *neighbour = neighbours[round % G_N_ELEMENTS(neighbours)];
        g_autofree char *ascii = random_ascii(random);
        g_autofree char *apart = g_strjoin(" ", neighbour, ascii, "x", neighbour, ascii, NULL);
        g_autofree char *close = g_strconcat(neighbour, ascii, " x", neighbour, ascii, NULL);
        g_autofree char *expected = spell(cut_body(apart));

        assert_words(close, expected);
    }
}

static char *fold_by_icu(const char *text)
{
    g_autofree UChar *units = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    UErrorCode status = U_ZERO_ERROR;
    UChar folded[LENGTH_MAX];
    int32_t count = unorm2_normalize(unorm2_getNFKCCasefoldInstance(&status), units, -1, folded,
                                     LENGTH_MAX, &status);

    assert_true(U_SUCCESS(status));
    return g_utf16_to_utf8(folded, count, NULL, NULL, NULL);
}

static void folding_agrees_with_icu(void **state)
{
    static const char *const choices[] = {
        "a",      "E",      " ",      "É",      "ß",      "İ",      "Ⱥ",          "Σ",
        "ﬁ",      "½",      "㍿",     "Ａ",     "ｶ",      "ﾞ",      "か",         "中",
        "가",     "ㄱ",     "ㅏ",     "𝐀",      "𐐀",      "😀",      "¨",          "\u0301",
        "\u0323", "\u0328", "\u3099", "\u00AD", "\u200D", "\u11A8", "\U0001D165",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(5);

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_choices(random, choices, G_N_ELEMENTS(choices));
        g_autofree char *expected = fold_by_icu(text);
        g_autofree char *found = g_malloc0(fold_limit(strlen(text)) + 1);
        char *end = found;
        unsigned notes = 0;

        assert_true(fold_text((struct text_span){text, strlen(text)}, false, &end, &notes));
        *end = '\0';
        assert_string_equal(found, expected);
    }
}

/* The breaker searches all runs at once, which must not let one affect another. */
static void unspaced_runs_are_independent(void **state)
{
    static const char *const choices[] = {"中",     "国",     "人民", "大学", "生", "の",   "する",
                                          "データ", "ベース", "ー",   "々",   "𠮷", "ภาษา", "ไทย"};
    g_autoptr(GRand) random = g_rand_new_with_seed(6);

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *left = random_choices(random, choices, G_N_ELEMENTS(choices));
        g_autofree char *right = random_choices(random, choices, G_N_ELEMENTS(choices));
        g_autofree char *left_words = spell(cut_body(left));
        g_autofree char *right_words = spell(cut_body(right));
        g_autofree char *both = g_strconcat(left, "、", right, NULL);
        g_autofree char *expected = g_strjoin(" ", left_words, "、", right_words, NULL);

        assert_words(both, g_strstrip(expected));
    }
}

/* Empty lines move the end of the opening to any place in the text. */
static void the_opening_changes_no_word(void **state)
{
    static const char *const choices[] = {
        "word", "1",      ".",    ",",       "'",  "-",      "--",   ":", "@",
        " ",    "\n",     "\n> ", "\n-- \n", "é",  "\u0301", "мир",  "·", "中国",
        "人民", "データ", "の",   "。",      "，", "한국",   "ภาษา", "😀",
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_choices(random, choices, G_N_ELEMENTS(choices));
        g_autofree char *lines =
            g_strnfill(OPENING_SIZE - g_rand_int(random) % (strlen(text) + 1), '\n');
        g_autofree char *near = g_strconcat("\n", text, NULL);
        g_autofree char *far = g_strconcat(lines, text, NULL);
        g_autofree char *expected = spell(cut_body(near));

        assert_words(far, expected);
    }
}

static void the_rest_follows_the_opening(void **state)
{
    g_autoptr(GString) body = g_string_new("");
    struct segmenter *segmenter = segmenter_new();

    (void)state;
    for (int i = 0; i < 1000; i++)
        g_string_append(body, "abc ");
    struct text text = {.fields = {{"a b", 3}, {"c", 1}, {body->str, body->len}}};
    size_t opening = 3 + OPENING_SIZE / strlen("abc ") + 1;

    const struct words *words = segmenter_open(segmenter, &text);
    assert_false(words->complete);
    assert_int_equal(words->count, opening);
    assert_int_equal(words->skimmed, 0);
    words = segmenter_finish(segmenter);
    assert_true(words->complete);
    assert_int_equal(words->opening.count, opening);
    assert_int_equal(words->count, 3 + 1000);

    text.fields[FIELD_BODY].length = OPENING_SIZE * 3 / 2;
    assert_true(segmenter_open(segmenter, &text)->complete);
    assert_int_equal(segmenter_finish(segmenter)->opening.count, 0);
    segmenter_free(&segmenter);
}

/* Each character of the words, and of what is skimmed, with its zone and whether it is joined. */
static char *spell_characters(struct words words)
{
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < words.count + words.skimmed; i++) {
        const struct word *word = &words.list[i];

        if (!word->joined)
            g_string_append_printf(text, " %d:", word->zone);
        g_string_append_len(text, words.text + word->offset, word->length);
    }
    return g_string_free(text, FALSE);
}

/* The trainer sees the opening in complete words, and must find there what the classifier finds. */
static void skimming_changes_no_character(void **state)
{
    static const char *const choices[] = {"中国人民", "大学生", "データベース", "のする", "𠮷",
                                          "ภาษาไทย",  "word",   "。",           "\n> ",   "\n",
                                          "\n-- \n",  "한국",   "мир"};
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    struct segmenter *segmenter = segmenter_new();

    (void)state;
    for (int round = 0; round < 50; round++) {
        g_autoptr(GString) body = g_string_new("");

        for (int i = 0; i < 30 * (round + 5); i++)
            g_string_append(
                body,
                choices[g_rand_int_range(random, 0, i % 16 < 12 ? 6 : G_N_ELEMENTS(choices))]);
        struct text text = {.fields = {{"", 0}, {"", 0}, {body->str, body->len}}};
        struct words whole = *segmenter_run(segmenter, &text);
        g_autofree char *all = spell_characters(whole);
        g_autofree char *expected = spell_characters(words_opening(whole));
        struct words opening = *segmenter_open(segmenter, &text);
        g_autofree char *found = spell_characters(opening);
        g_autofree char *finished = spell_characters(*segmenter_finish(segmenter));

        assert_int_equal(opening.count, whole.opening.count);
        assert_in_range(opening.skimmed, 1, whole.opening.skimmed - 1);
        assert_string_equal(found, expected);
        assert_string_equal(finished, all);
    }
    segmenter_free(&segmenter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scanners_agree),
        cmocka_unit_test(ascii_agrees_with_icu),
        cmocka_unit_test(ascii_agrees_with_the_general_path),
        cmocka_unit_test(neighbours_do_not_change_ascii_words),
        cmocka_unit_test(folding_agrees_with_icu),
        cmocka_unit_test(unspaced_runs_are_independent),
        cmocka_unit_test(the_opening_changes_no_word),
        cmocka_unit_test(the_rest_follows_the_opening),
        cmocka_unit_test(skimming_changes_no_character),
    };

    return cmocka_run_group_tests(tests, NULL, free_segmenter);
}
