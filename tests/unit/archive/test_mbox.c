#include <glib.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "trainer/archive/mbox.h"

#include <cmocka.h>

#define ENVELOPE "From ann@example.org Tue Jan  1 13:40:25 2019\n"
#define FIRST "To: a\n\none\n"
#define SECOND "To: b\n\ntwo\n"

struct source {
    const char *text;
    size_t piece;
};

static size_t give(struct input *input, char *bytes_r, size_t size)
{
    struct source *source = input->context;
    size_t length = strnlen(source->text, MIN(size, source->piece));

    memcpy(bytes_r, source->text, length);
    source->text += length;
    return length;
}

static void keep(void *transcript, const char *bytes, size_t length)
{
    g_string_append_len(transcript, bytes, (gssize)length);
}

/* `expected` has each message after a bar, with D if it is deleted and U if it is unread. */
static void check(const char *text, const char *expected)
{
    static const size_t pieces[] = {1, 7, 1000, SIZE_MAX};

    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GString) transcript = g_string_new(NULL);
        struct source source = {text, pieces[i]};
        struct input input;
        struct mbox mbox;

        input_init(&input, give, &source);
        for (bool is_mbox = mbox_open(&mbox, &input); is_mbox && mbox_next(&mbox);) {
            g_string_append_printf(transcript, "|%s%s", mbox.deleted ? "D" : "",
                                   mbox.unread ? "U" : "");
            mbox_read(&mbox, keep, transcript);
        }
        input_clear(&input);
        assert_string_equal(transcript->str, expected);
    }
}

static void envelopes_separate(void **state)
{
    static const char *const envelopes[] = {
        ENVELOPE,
        "From ann at example.org  Tue Jan  1 13:40:25 2019\n",
        "From 1234@xxx Tue Jan 01 13:40:25 +0000 2019\r\n",
        "From ann Tue Jan 1 3:40 EST 2019 remote from host\n",
        "From ann Tue, 01 Jan 2019 13:40:25 +0100 (CET)\n",
        "From  Tue Jan  1 13:40:25 2019\n",
        "From - \n",
        "From \n",
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(envelopes); i++) {
        g_autofree char *text = g_strconcat(ENVELOPE FIRST, envelopes[i], SECOND, NULL);

        check(text, "|" FIRST "|" SECOND);
    }
    check("From 1@xxx\n" FIRST "From 2@xxx\n" SECOND, "|" FIRST "|" SECOND);
    check("\xef\xbb\xbf\r\n" ENVELOPE FIRST, "|" FIRST);
    check(ENVELOPE FIRST "\n" ENVELOPE "\nno headers", "|" FIRST "\n|\nno headers");
}

static void prose_does_not_separate(void **state)
{
    static const char *const bodies[] = {
        "\nFrom Russia with love\nYear: 1963\n",
        "\nFrom bob@example.org\nSent: Monday\n",
        "\nFrom last Tue Jan  1 13:40 onwards we are shut\nNote: sorry\n",
        "\nFrom -\nhttps://example.org/\n",
        "\nFrom ann Tue Jan  1 13:40:25 2019\nis how an envelope looks\n",
        "\nFrom",
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autofree char *text = g_strconcat(ENVELOPE FIRST, bodies[i], NULL);
        g_autofree char *expected = g_strconcat("|" FIRST, bodies[i], NULL);

        check(text, expected);
    }
}

static void messages_are_not_mailboxes(void **state)
{
    (void)state;
    check("", "");
    check("From: ann\n\n" ENVELOPE FIRST, "");
    check("From : ann\nTo: bob\n\n", "");
    check("From the editor\n\nDear reader\n", "");
}

static void one_quote_is_removed(void **state)
{
    (void)state;
    check(ENVELOPE "To: a\n\n>From a\n>>From b\n> From c\nx>From d\n>Fromage\n",
          "|To: a\n\nFrom a\n>From b\n> From c\nx>From d\n>Fromage\n");
}

static void content_length_counts_only_when_true(void **state)
{
    g_autofree char *padding = g_strnfill(300000, 'x');
    g_autofree char *body = g_strconcat("\n" ENVELOPE FIRST, padding, "\n", NULL);

    (void)state;
    for (size_t error = 0; error <= 4; error += 4) {
        g_autofree char *head = g_strdup_printf("Content-Length: %zu\n\n", strlen(body) + error);
        g_autofree char *text = g_strconcat(ENVELOPE, head, body, "\n" ENVELOPE SECOND, NULL);
        g_autofree char *kept = g_strconcat("|", head, body, "\n|" SECOND, NULL);
        g_autofree char *cut = g_strconcat("|", head, "\n|" FIRST, padding, "\n\n|" SECOND, NULL);

        check(text, error == 0 ? kept : cut);
    }
    check(ENVELOPE "Content-Length: 99999999999999999999\n\n" ENVELOPE SECOND,
          "|Content-Length: 99999999999999999999\n\n|" SECOND);
}

static void flags_come_from_headers_only(void **state)
{
    (void)state;
    check(ENVELOPE "X-Mozilla-Status: 0009\n\n" ENVELOPE "X-Mozilla-Status: 0000\n\n",
          "|DX-Mozilla-Status: 0009\n\n|UX-Mozilla-Status: 0000\n\n");
    check(ENVELOPE "Status: O\nX-Status: AD\n\n" ENVELOPE "Status: RO\nX-Status: SENT OLD\n\n",
          "|DUStatus: O\nX-Status: AD\n\n|Status: RO\nX-Status: SENT OLD\n\n");
    check(ENVELOPE "To: a\n\nX-Status: D\n", "|To: a\n\nX-Status: D\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(envelopes_separate),
        cmocka_unit_test(prose_does_not_separate),
        cmocka_unit_test(messages_are_not_mailboxes),
        cmocka_unit_test(one_quote_is_removed),
        cmocka_unit_test(content_length_counts_only_when_true),
        cmocka_unit_test(flags_come_from_headers_only),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
