#include "model/words/fold.h"
#include "tests/unit/words/spelling.h"

static char *repeat(const char *start, const char *unit, size_t count, const char *end)
{
    GString *out = g_string_new(start);

    while (count-- > 0)
        g_string_append(out, unit);
    return g_string_free(g_string_append(out, end), FALSE);
}

static void ascii_follows_the_fixed_rule(void **state)
{
    (void)state;
    assert_words("Don't e-mail A@B.com: x86_64", "don't e - mail a@b.com : x86_64");
    assert_words("1,000.5;2 a,b a.1 1.a a:b 'so'", "1,000.5;2 a , b a . 1 1 . a a : b ' so '");
    assert_words("wait... what?!? _ ____ @@ _x_", "wait . what ? ! ? _ _ @ _x_");
    assert_words("a\001b\177c\td\re", "a b c d e");
}

static void long_runs_give_no_word(void **state)
{
    g_autofree char *longest = repeat("", "x", WORD_LENGTH_MAX, "");
    g_autofree char *ascii = repeat("a ", "x", WORD_LENGTH_MAX + 1, " b");
    g_autofree char *accented = repeat("a ", "é", WORD_LENGTH_MAX, " b");
    g_autofree char *rule = repeat("a ", "_", 200, " b");

    (void)state;
    assert_words(longest, longest);
    assert_words(ascii, "a b");
    assert_words(accented, "a b");
    assert_words(rule, "a _ b");
}

static void forms_of_a_word_fold_together(void **state)
{
    (void)state;
    assert_words("Ｍａｉｌ ma\u00ADil ma\u200Bi\u200Dl \uFEFFMAIL", "mail mail mail mail");
    assert_words("don’t ‘so’ café’s", "don't ' so ' café's");
    assert_words("CAFE\u0301 cafe\u00AD\u0301 Straße ﬁn", "café café strasse fin");
    assert_words("ﾃﾞｰﾀ", "データ");
    assert_words("a\u00A0b\u3000c\uFFFDd \uFFFD \uE000", "a b c d");
}

static void other_scripts_are_cut_by_icu(void **state)
{
    (void)state;
    assert_words("Привет, мир! naïve,foo é@b.fr", "привет , мир ! naïve , foo é@b.fr");
    assert_words("我们喜欢足球。比赛", "我们+喜欢+足球 。 比赛");
    assert_words("東京に行く", "東京+に+行く");
    assert_words("ภาษาไทยทำงาน", "ภาษา+ไทย+ทำงาน");
    assert_words("한국어를 배워요", "한국어를 배워요");
    assert_words("iPhone手机x_カメラabcภาษา", "iphone 手机 x_ カメラ abc ภาษา");
    assert_words("𠮷野 ⺀ 😀😀 col·lecció ··", "𠮷+野 ⺀ 😀 col·lecció ·");
}

static void kinds_follow_the_bytes(void **state)
{
    static const uint8_t kinds[] = {WORD_ASCII,    WORD_MARK, WORD_SPACED, WORD_SYLLABIC,
                                    WORD_SYLLABIC, WORD_MARK, WORD_ASCII,  WORD_MARK};
    const struct words *words = cut_body("a,é 中 한 。 ｂ @");

    (void)state;
    assert_int_equal(words->count, sizeof(kinds));
    for (size_t i = 0; i < words->count; i++)
        assert_int_equal(words->list[i].kind, kinds[i]);
}

static void wrapped_words_are_rejoined(void **state)
{
    g_autofree char *headers = spell(cut_fields("", "足\n球", ""));

    (void)state;
    assert_words("喜欢足\n球", "喜欢+足球");
    assert_words("  喜欢足 \n  球", "喜欢+足球");
    assert_words("> > 喜欢足\n>> 球比\n> > 赛", "[quoted] 喜欢+足球+比赛");
    assert_words("＞ デ\n＞ ータ", "[quoted] データ");
    assert_words("ภา\nษา", "ภาษา");
    assert_words("> 足\n球", "[quoted] 足 [body] 球");
    assert_words("足\n\n球", "足 球");
    assert_words("한국\n어 foot\nball", "한국 어 foot ball");
    assert_string_equal(headers, "[headers] 足 球");
}

static void zones_follow_the_lines(void **state)
{
    g_autofree char *fields = spell(cut_fields("> Hi", "Ann\n--\nOrg", "text"));

    (void)state;
    assert_string_equal(fields, "[subject] > hi [headers] ann - org [body] text");
    assert_words("a\n> b > c\n>>d\n > e", "a [quoted] b > c d [body] > e");
    assert_words("a\n-- \nb\n> c\nd", "a - [signature] b [quoted] c [signature] d");
    assert_words("a\n--\nb", "a - [signature] b");
    assert_words("---\na\n--b\n> --\nc", "- a - b [quoted] - [body] c");
}

static void runs_of_marks_are_capped(void **state)
{
    g_autofree char *most = repeat("x", "\u0316", MARK_RUN_LIMIT, " after");
    g_autofree char *more = repeat("x", "\u0316", 10000, " after");
    g_autofree char *invisible = repeat("x\u0316", "\u200C", 10000, " after");

    (void)state;
    assert_int_equal(cut_body(most)->notes, 0);
    assert_int_equal(cut_body(invisible)->notes, 0);
    assert_int_equal(cut_body(more)->notes, NOTE_MARK_LIMIT);
    assert_words(more, most);
}

static void expansion_is_capped(void **state)
{
    g_autofree char *body = repeat("", "\uFDFA", 10000, " after");
    const struct words *words = cut_body(body);
    const struct word *last = &words->list[words->count - 1];

    (void)state;
    assert_int_equal(words->notes, NOTE_TEXT_LIMIT);
    assert_memory_equal(words->text + last->offset, "after", last->length);
    assert_in_range(last->offset, 0, fold_limit(strlen(body)));
    assert_int_equal(cut_body("\uFDFA")->count, 4);
}

/* Models store these hashes, so they may never change. */
static void hashes_are_fixed(void **state)
{
    (void)state;
    assert_int_equal(word_hash("mail", 4), UINT64_C(0xe376af67de368f6a));
    assert_int_equal(word_hash("internationalisation", 20), UINT64_C(0xc3ae0482870c03be));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ascii_follows_the_fixed_rule),
        cmocka_unit_test(long_runs_give_no_word),
        cmocka_unit_test(forms_of_a_word_fold_together),
        cmocka_unit_test(other_scripts_are_cut_by_icu),
        cmocka_unit_test(kinds_follow_the_bytes),
        cmocka_unit_test(wrapped_words_are_rejoined),
        cmocka_unit_test(zones_follow_the_lines),
        cmocka_unit_test(runs_of_marks_are_capped),
        cmocka_unit_test(expansion_is_capped),
        cmocka_unit_test(hashes_are_fixed),
    };

    return cmocka_run_group_tests(tests, NULL, free_segmenter);
}
