#include "tests/unit/message/forms.h"

#include <string.h>

#include "model/text/block.h"
#include "model/words/words.h"

static const struct text_settings settings = TEXT_SETTINGS_DEFAULT;

static char *list_words(struct segmenter *segmenter, const struct text *text)
{
    const struct words *words = segmenter_run(segmenter, text);
    GString *list = g_string_new(NULL);

    for (const struct word *word = words->list; word < words->list + words->count; word++)
        g_string_append_printf(list, "%d:%.*s ", word->zone, word->length,
                               words->text + word->offset);
    return g_string_free(list, FALSE);
}

static struct text_span span_of(const char *string)
{
    return string != NULL ? (struct text_span){string, strlen(string)} : (struct text_span){"", 0};
}

static GString *stored_mail(const struct form *form)
{
    if (form->stored_as == NULL)
        return g_string_new(form->mail);

    g_autofree char *bytes = g_convert(form->mail, -1, form->stored_as, "UTF-8", NULL, NULL, NULL);
    assert_non_null(bytes);
    return g_string_new(bytes);
}

static void assert_reads_cleanly(const struct form *form, const GString *mail)
{
    struct text clean = {
        .fields = {span_of(form->subject), span_of(form->headers), span_of(form->body)}};
    struct segmenter *segmenter = segmenter_new();
    struct message *reader = message_new(&settings);

    message_feed(reader, mail->str, mail->len);

    const struct text *text = message_finish(reader);
    g_autofree char *expected = list_words(segmenter, &clean);
    g_autofree char *found = list_words(segmenter, text);
    assert_string_equal(found, expected);
    assert_int_equal(text->notes, form->notes);
    message_free(&reader);
    segmenter_free(&segmenter);
}

/* Empty lines before the body put each of its bytes in turn at the edge of a block. */
static void slide_over_block_edge(const struct form *form, GString *mail)
{
    const char *blank_line = strstr(mail->str, "\n\n");

    if (blank_line == NULL || mail->str[0] == '\n' || strstr(mail->str, "message/") != NULL)
        return;

    gssize start = blank_line + 1 - mail->str;
    size_t length = mail->len - (size_t)start;
    g_autofree char *padding = g_strnfill(BLOCK_SIZE - length, '\n');
    g_string_insert(mail, start, padding);
    for (size_t i = 0; i <= length; i++) {
        assert_reads_cleanly(form, mail);
        g_string_insert_c(mail, start, '\n');
    }
}

static void test_form(void **state)
{
    const struct form *form = *state;
    g_autoptr(GString) mail = stored_mail(form);

    assert_reads_cleanly(form, mail);
    for (guint32 seed = 0; seed < 4; seed++) {
        const char *fault = find_disagreement(&settings, mail, seed);

        if (fault != NULL)
            fail_msg("%s", fault);
    }
    slide_over_block_edge(form, mail);
}

int run_forms(const struct form *forms, size_t count)
{
    g_autofree struct CMUnitTest *tests = g_new0(struct CMUnitTest, count);

    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){
            .name = forms[i].name, .test_func = test_form, .initial_state = (void *)&forms[i]};
    return _cmocka_run_group_tests("forms", tests, count, NULL, NULL);
}
