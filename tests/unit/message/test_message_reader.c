/* The reader's limits and settings, and the promise that feeding never matters. */
#include <string.h>

#include "model/text/charset.h"
#include "tests/unit/message/forms.h"

#define HTML "Content-Type: text/html\n\n"
#define MIXED "Content-Type: multipart/mixed; boundary=b\n\n"

static const struct text_settings defaults = TEXT_SETTINGS_DEFAULT;

static GString *repeated(const char *head, const char *unit, size_t count, const char *tail)
{
    GString *mail = g_string_new(head);

    while (count-- > 0)
        g_string_append(mail, unit);
    return g_string_append(mail, tail);
}

/* Takes the mail. The field must end with `ending`. Returns the length of the whole text. */
static size_t check(const struct text_settings *settings, GString *mail, unsigned notes,
                    enum text_field field, const char *ending)
{
    struct message *reader = message_new(settings);
    const char *fault = find_disagreement(settings, mail, 1);

    if (fault != NULL)
        fail_msg("%s", fault);
    message_feed(reader, mail->str, mail->len);

    const struct text *text = message_finish(reader);
    struct text_span span = text->fields[field];
    size_t length = text->fields[0].length + text->fields[1].length + text->fields[2].length;
    assert_int_equal(text->notes, notes);
    assert_true(span.length >= strlen(ending));
    assert_memory_equal(span.data + span.length - strlen(ending), ending, strlen(ending));
    message_free(&reader);
    g_string_free(mail, TRUE);
    return length;
}

static size_t check_body(GString *mail, unsigned notes, const char *ending)
{
    return check(&defaults, mail, notes, FIELD_BODY, ending);
}

static void test_text_limit(void **state)
{
    (void)state;
    assert_int_equal(check_body(repeated("\n", "a\n", 32768, ""), 0, "a\n"), 65536);
    assert_int_equal(check_body(repeated("\n", "a\n", 32769, ""), NOTE_TEXT_LIMIT, "a\n"), 65536);
    assert_int_equal(check_body(repeated("\n", "日", 30000, ""), NOTE_TEXT_LIMIT, "日"), 65535);
}

static void test_other_headers_use_no_budget(void **state)
{
    struct text_settings small = defaults;
    g_autoptr(GString) rest = repeated("Subject: a\n\n", "0123456789\n", 200, "");

    (void)state;
    small.limit = TEXT_LIMIT_MIN;
    check(&small, g_string_new(rest->str), NOTE_TEXT_LIMIT, FIELD_BODY, "89\n0123456789\n");
    check(&small, repeated("", "Received: from a host\n\tby another\n", 2000, rest->str),
          NOTE_TEXT_LIMIT, FIELD_BODY, "89\n0123456789\n");
    check_body(repeated("X-Long: ", "a", 100000, "\n\nb"), 0, "b\n");
}

static void test_header_limits(void **state)
{
    (void)state;
    check(&defaults, repeated("Subject:  a", "\n b", HEADER_VALUE_LIMIT / 4, "\n"), 0,
          FIELD_SUBJECT, "b");
    check(&defaults, repeated("Subject:  ", "a", HEADER_VALUE_LIMIT - 1, "b \n"), 0, FIELD_SUBJECT,
          "ab");
    check(&defaults, repeated("Subject: ", "a", HEADER_VALUE_LIMIT, "b\n"), NOTE_HEADER_LIMIT,
          FIELD_SUBJECT, "aa");
    check_body(repeated("", "A: b\n", HEADER_LINE_LIMIT, "\nc"), 0, "c\n");
    assert_int_equal(
        check_body(repeated("", "A: b\n", 100000, "From: d\n\nc"), NOTE_HEADER_LIMIT, "c\n"), 2);
}

static void test_nul_ends_a_header_line(void **state)
{
    static const char mail[] = "Subject: a\0b\n c\n\nd";

    (void)state;
    assert_int_equal(
        check(&defaults, g_string_new_len(mail, sizeof(mail) - 1), 0, FIELD_SUBJECT, "a c"), 5);
}

static void test_depth_limits(void **state)
{
    static const char level[] = MIXED "--b\n";
    static const char message[] = "Content-Type: message/rfc822\n\n";

    (void)state;
    check_body(repeated("", level, MIME_DEPTH_LIMIT, "\na"), 0, "a\n");
    check_body(repeated("", level, MIME_DEPTH_LIMIT + 1, "\na"), NOTE_DEPTH_LIMIT, "a\n");
    assert_int_equal(check_body(repeated("", message, 10000, "\na"), NOTE_DEPTH_LIMIT, ""), 0);
    check_body(repeated(HTML, "<b>", HTML_DEPTH_LIMIT + 1, "a"), NOTE_DEPTH_LIMIT, "a\n");
    check_body(repeated(HTML, "<p><b>", 10 * HTML_DEPTH_LIMIT, "a"), 0, "a\n");
}

static void test_part_limit(void **state)
{
    (void)state;
    check_body(repeated(MIXED, "--b\n\na\n", MIME_PART_LIMIT - 1, "--b\n\nz"), 0, "z\n");
    check_body(repeated(MIXED, "--b\n\na\n", MIME_PART_LIMIT, "--b\n\nz"), NOTE_PART_LIMIT, "a\n");
}

static void test_input_limit(void **state)
{
    (void)state;
    check_body(repeated(HTML "a", "<i></i>", 200000, "z"), NOTE_INPUT_LIMIT, "a\n");
}

static void test_text_after_bulk(void **state)
{
    g_autofree char *line = g_strnfill(1000, 'A');

    (void)state;
    line[999] = '\n';
    assert_int_equal(
        check_body(repeated(MIXED "--b\nContent-Type: a/b\n\n", line, 2000, "--b\n\nz"), 0, "z\n"),
        2);
    assert_int_equal(check_body(repeated(HTML "<style>", line, 2000, "</style>z"), 0, "z\n"), 2);
}

static void test_text_attachment_keeps_to_its_share(void **state)
{
    static const char text[] = MIXED "--b\nContent-Disposition: attachment\n\n";
    static const char html[] = MIXED "--b\nContent-Disposition: attachment\n" HTML "a";

    (void)state;
    assert_int_equal(check_body(repeated(text, "log\n", 50000, "--b\n\nz"), 0, "z\n"), 2);
    assert_int_equal(check_body(repeated(text, "log\n", 50000, ""), NOTE_TEXT_LIMIT, "log\n"),
                     65536);
    assert_int_equal(check_body(repeated(html, "<i></i>", 200000, "\n--b\n\nz"), 0, "z\n"), 2);
    check_body(repeated(html, "<i></i>", 200000, ""), NOTE_INPUT_LIMIT, "a\n");
}

static void test_settings(void **state)
{
    struct text_settings settings = {
        .limit = TEXT_LIMIT_MIN, .keep_subject_tag = true, .charset = "KOI8-R", .headers = "to,cc"};

    (void)state;
    check(&settings, g_string_new("Subject: [a] b\n"), 0, FIELD_SUBJECT, "[a] b");
    check(&settings, g_string_new("Cc: c\nTo: a\nTo: b\nFrom: d\n"), 0, FIELD_HEADERS, "a\nb\nc\n");
    check(&settings, g_string_new("Subject: \xcd\xc9\xd2\n"), 0, FIELD_SUBJECT, "мир");
    check(&settings, g_string_new("\n\xcd\xc9\xd2"), 0, FIELD_BODY, "мир\n");
}

static void test_charset_labels(void **state)
{
    (void)state;
    assert_true(charset_is_known("UTF8") && charset_is_known("us-ascii") &&
                charset_is_known("Big5"));
    assert_false(charset_is_known("") || charset_is_known("klingon") || charset_is_known("../x") ||
                 charset_is_known("ibm037,swaplfnl"));
}

static void test_reset_in_the_middle(void **state)
{
    static const char mail[] = "Subject: a\n" MIXED "--b\nContent-Type: message/rfc822\n"
                               "Content-Transfer-Encoding: quoted-printable\n\n" HTML "b\n--b--\n";
    struct message *reader = message_new(&defaults);

    (void)state;
    for (size_t cut = 0; cut < sizeof(mail); cut++) {
        message_feed(reader, mail, cut);
        message_reset(reader);
        message_reset(reader);
        message_feed(reader, mail, strlen(mail));

        const struct text *text = message_finish(reader);
        assert_int_equal(text->fields[FIELD_SUBJECT].length, 1);
        assert_int_equal(text->fields[FIELD_BODY].length, 2);
        assert_memory_equal(text->fields[FIELD_BODY].data, "b\n", 2);
        message_reset(reader);
    }
    message_free(&reader);
}

static void test_feeding_never_matters(void **state)
{
    /* clang-format off */
    static const char *const pieces[] = {
        "\n", "\n", "\n\n", "\r", "\r\n", " ", " \n", "=", "= \n", "=C3", "=A9", "-", "--", "word",
        "日本", "\xe6", "\xff", "QUJD", "> ", "<p>", "<b hidden>", "</b>", "<!--", "-->", "&amp",
        "\n--b\n", "\n--b\n", "\n--c\n", "\n--c--\n", "\n--b--", "Subject: ", "From : ", "[tag]",
        "=?gbk?q?=D6", "?=", "\n-----BEGIN PGP MESSAGE-----\n", "Content-Type: text/html\n",
        "Content-Type: text/plain; charset=gbk; format=flowed; delsp=yes\n",
        "Content-Type: multipart/mixed; boundary=b\n", "Content-Type: message/rfc822\n",
        "Content-Type: multipart/alternative; boundary=c\n", "Content-Transfer-Encoding: base64\n",
        "Content-Transfer-Encoding: quoted-printable\n", "\nTo: ", "\nReferences: ", "<a@b>", "\"",
        "(", ",", "Re:", "\nContent-Disposition: attachment; filename=",
    };
    /* clang-format on */
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct text_settings settings = defaults;

    (void)state;
    for (guint32 round = 0; round < 2000; round++) {
        g_autoptr(GString) mail = g_string_new(round % 2 ? MIXED "--b\n" : "");

        for (int left = g_rand_int_range(random, 1, 200); left > 0; left--) {
            const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];

            for (int copies = g_rand_int_range(random, 0, 100) ? 1 : 300; copies > 0; copies--)
                g_string_append(mail, piece);
        }
        settings.limit = round % 3 ? TEXT_LIMIT_MIN : TEXT_LIMIT_DEFAULT;

        const char *fault = find_disagreement(&settings, mail, round);
        if (fault != NULL)
            fail_msg("round %u: %s", round, fault);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_text_limit),
        cmocka_unit_test(test_other_headers_use_no_budget),
        cmocka_unit_test(test_header_limits),
        cmocka_unit_test(test_nul_ends_a_header_line),
        cmocka_unit_test(test_depth_limits),
        cmocka_unit_test(test_part_limit),
        cmocka_unit_test(test_input_limit),
        cmocka_unit_test(test_text_after_bulk),
        cmocka_unit_test(test_text_attachment_keeps_to_its_share),
        cmocka_unit_test(test_settings),
        cmocka_unit_test(test_charset_labels),
        cmocka_unit_test(test_reset_in_the_middle),
        cmocka_unit_test(test_feeding_never_matters),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
