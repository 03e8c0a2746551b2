/* The keys of a message's context, beside the plain values that they must stand for. */
#include <string.h>
#include <xxhash.h>

#include "tests/unit/message/forms.h"

#define MIXED "Content-Type: multipart/mixed; boundary=b\n\n"
#define FILE_PART(parameters) \
    "--b\nContent-Type: a/b\nContent-Disposition: attachment; " parameters "\n\n"

static const struct text_settings defaults = TEXT_SETTINGS_DEFAULT;

static struct text read_mail(const struct text_settings *settings, const char *mail)
{
    struct message *reader = message_new(settings);
    g_autoptr(GString) copy = g_string_new(mail);
    const char *fault = find_disagreement(settings, copy, 1);

    if (fault != NULL)
        fail_msg("%s", fault);
    message_feed(reader, mail, strlen(mail));

    struct text text = *message_finish(reader);
    message_free(&reader);
    return text;
}

/* `values` are all those of the kind, in order and between blanks. Keys are in stored models. */
static void check_with(const struct text_settings *settings, const char *mail,
                       enum context_kind kind, const char *values)
{
    struct text text = read_mail(settings, mail);
    g_auto(GStrv) wanted = g_strsplit(values, " ", -1);
    uint64_t seed = kind == CONTEXT_REFERENCE ? CONTEXT_MESSAGE_ID : kind;
    char **value = wanted;

    for (size_t i = 0; i < text.context_count; i++) {
        if (text.context[i].kind != kind)
            continue;
        if (*value == NULL ||
            text.context[i].key != XXH3_64bits_withSeed(*value, strlen(*value), seed))
            fail_msg("\"%.200s\" gives another key in place of \"%s\"", mail, *value ? *value : "");
        value++;
    }
    if (*value != NULL)
        fail_msg("\"%.200s\" does not give \"%s\"", mail, *value);
}

static void check(const char *mail, enum context_kind kind, const char *values)
{
    check_with(&defaults, mail, kind, values);
}

static char *numbered(const char *before, int first, int last, const char *after)
{
    GString *list = g_string_new(NULL);
    int step = first < last ? 1 : -1;

    for (int i = first; i != last + step; i += step)
        g_string_append_printf(list, "%s%d%s", before, i, after);
    return g_strchomp(g_string_free(list, FALSE));
}

static void test_senders(void **state)
{
    static const char *const forms[] = {
        "ann@example.org",
        "Ann <Ann@Example.ORG>",
        "\"Lee, Ann <boss@bank.example>\" < ann@example.org >",
        "Lee, Ann\n <ann@example.org>",
        "(the (real) one@b) ann@example.org (Lee, Ann)",
        "=?utf-8?q?Ann?= <ann@example.org>, bob@example.net",
        "Ann Lee ann@example.org",
        "ann at example.org (Ann Lee)",
        "ann en example.org",
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *mail = g_strdup_printf("From: %s\nFrom: later@example.net\n", forms[i]);

        check(mail, CONTEXT_SENDER, "ann@example.org");
        check(mail, CONTEXT_DOMAIN, "example.org");
    }
    check("From: ИВАН@Пример.РФ\n", CONTEXT_SENDER, "иван@пример.рф");
    check("From: @nn @end|ng |rom ex@mp|e@org (Ann)\n", CONTEXT_DOMAIN, "ex@mp|e@org");
    check("From: Ann B. Lee <>\n", CONTEXT_SENDER, "");
    check("From: Ann B. Lee\n", CONTEXT_SENDER, "");
}

static void test_participants(void **state)
{
    g_autofree char *crowd = numbered("a@", 1, 100, ", ");
    g_autofree char *mail = g_strdup_printf("To: %s\nFrom: z@z\n", crowd);
    g_autofree char *kept = numbered(" a@", 1, CONTEXT_PARTICIPANT_LIMIT - 1, "");
    g_autofree char *wanted = g_strconcat("z@z", kept, NULL);

    (void)state;
    check("To: team: a@x, \"B, b\" <b@x>;, c@x\nCc: A@X; d@x\nFrom: c@x\n", CONTEXT_PARTICIPANT,
          "c@x a@x b@x d@x");
    check("To: undisclosed-recipients:;\n", CONTEXT_PARTICIPANT, "");
    check(mail, CONTEXT_PARTICIPANT, wanted);
}

static void test_delivery_and_forwarded_headers_give_nothing(void **state)
{
    (void)state;
    assert_int_equal(read_mail(&defaults,
                               "Return-Path: <a@x>\nDelivered-To: b@x\nX-Original-To: c@x\n"
                               "Bcc: d@x\nContent-Type: message/rfc822\n\nFrom: e@x\nSubject: f\n")
                         .context_count,
                     0);
}

static void test_lists_and_threads(void **state)
{
    g_autofree char *chain = numbered("<", 1, 40, "@x>\n ");
    g_autofree char *mail = g_strdup_printf("References: %s\nIn-Reply-To: <p@x>\n", chain);
    g_autofree char *newest = numbered("", 40, 43 - CONTEXT_REFERENCE_LIMIT, "@x ");
    g_autofree char *wanted = g_strdup_printf("p@x %s 1@x", newest);

    (void)state;
    check("List-Id: \"Help <desk>\"\n <Help.Example.org>\n", CONTEXT_LIST, "help.example.org");
    check("List-Id: help.example.org\n", CONTEXT_LIST, "help.example.org");
    check("Message-Id: <1@x> (added)\n", CONTEXT_MESSAGE_ID, "1@x");
    check("References: <1@x><2@\n x> <3@x>\nIn-Reply-To: <2@x>\n", CONTEXT_REFERENCE,
          "2@x 3@x 1@x");
    check("In-Reply-To: Message from Ann <ann@x> of Monday <1@x>\n", CONTEXT_REFERENCE, "1@x");
    check("In-Reply-To: your message of Monday\n", CONTEXT_REFERENCE, "");
    check(mail, CONTEXT_REFERENCE, wanted);
    assert_true(read_mail(&defaults, mail).is_reply);
    assert_false(read_mail(&defaults, "Message-Id: <1@x>\nReferences: <>\n").is_reply);
}

static void test_subjects(void **state)
{
    static const struct {
        const char *before;
        bool is_reply;
    } marks[] = {
        {"", false},
        {"[billing] ", false},
        {"Fwd: Re: ", false},
        {"[Fwd: ", false},
        {"WG: ", false},
        {"转发：", false},
        {"İLT: ", false},
        {"Továbbítás: ", false},
        {"[billing] RE : [list] Fw: ", true},
        {"AW[2]: ", true},
        {"ОТВЕТ: ", true},
        {"回复：", true},
        {"Trả lời: ", true},
        {"=?utf-8?q?R=C3=A9f.=C2=A0:?=", true},
    };
    struct text_settings settings = defaults;

    (void)state;
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(marks); i++) {
        g_autofree char *mail =
            g_strdup_printf("Subject: %sСчёт  No. 7 (fwd)\n", marks[i / 2].before);

        settings.keep_subject_tag = i % 2;
        check_with(&settings, mail, CONTEXT_SUBJECT, "счётno7");
        assert_int_equal(read_mail(&settings, mail).is_reply, marks[i / 2].is_reply);
    }
    check("Subject: Invoice: March\n", CONTEXT_SUBJECT, "invoicemarch");
    check("Subject: PR 12: tests\n", CONTEXT_SUBJECT, "pr12tests");
    check("Subject: Re: [list] \n", CONTEXT_SUBJECT, "");
}

static void test_file_names(void **state)
{
    (void)state;
    check(MIXED FILE_PART("filename=\"Invoice_2026-03 v2.final.PDF\"")
              FILE_PART("filename=pdf7.pdf"),
          CONTEXT_FILE_NAME, "invoice final .pdf pdf");
    check("Content-Type: image/png; name=\"=?gbk?q?=B7=A2=C6=B1?=01.png\"\n", CONTEXT_FILE_NAME,
          "发票 .png");
    check(MIXED FILE_PART("filename*2=.ods; filename*1*=%A3%D4; filename*0*=koi8-r'ru'%F3%DE"),
          CONTEXT_FILE_NAME, "счёт .ods");
}

static void test_file_names_where_no_text_is_wanted(void **state)
{
    g_autofree char *essay = g_strnfill(2 * (size_t)TEXT_LIMIT_DEFAULT, 'a');
    g_autofree char *full =
        g_strdup_printf(MIXED "--b\n\n%s\n" FILE_PART("filename=late.txt"), essay);
    g_autofree char *alternative = g_strdup_printf(
        "Content-Type: multipart/alternative; boundary=a\n\n--a\n\n%.300s\n--a\n" MIXED
        "--b\n\nunread\n" FILE_PART("filename=late.txt"),
        essay);

    (void)state;
    check(full, CONTEXT_FILE_NAME, "late .txt");
    check(alternative, CONTEXT_FILE_NAME, "late .txt");
    assert_int_equal(read_mail(&defaults, full).notes, NOTE_TEXT_LIMIT);
    assert_int_equal(read_mail(&defaults, alternative).fields[FIELD_BODY].length, 301);
}

static void test_ignored_header(void **state)
{
    static const char mail[] = "From: a@x\nTo: b@x\nList-Id: <l>\nOrganization: o\nSubject: s\n";
    struct text_settings settings = defaults;

    (void)state;
    text_settings_ignore(&settings, "LIST-ID");
    check_with(&settings, mail, CONTEXT_LIST, "");
    check_with(&settings, mail, CONTEXT_PARTICIPANT, "a@x b@x");
    text_settings_ignore(&settings, "From");
    check_with(&settings, mail, CONTEXT_PARTICIPANT, "b@x");
    assert_string_equal(settings.headers, "organization");
    text_settings_ignore(&settings, "Subject");
    assert_int_equal(read_mail(&settings, mail).fields[FIELD_SUBJECT].length, 0);
    assert_int_equal(read_mail(&settings, mail).context_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_senders),
        cmocka_unit_test(test_participants),
        cmocka_unit_test(test_delivery_and_forwarded_headers_give_nothing),
        cmocka_unit_test(test_lists_and_threads),
        cmocka_unit_test(test_subjects),
        cmocka_unit_test(test_file_names),
        cmocka_unit_test(test_file_names_where_no_text_is_wanted),
        cmocka_unit_test(test_ignored_header),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
