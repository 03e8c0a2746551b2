#include "tests/unit/corpus/sorted_mail.h"

#include <string.h>
#include <time.h>

#include "model/text/message.h"
#include "trainer/cli/tally_output.h"

int sorted_mail_setup(void **state)
{
    struct sorted_mail *mail = g_new0(struct sorted_mail, 1);

    mail->letters = g_array_new(false, false, sizeof(struct letter));
    mail->strings = g_string_chunk_new(4096);
    mail->now = time(NULL);
    *state = mail;
    return 0;
}

int sorted_mail_teardown(void **state)
{
    struct sorted_mail *mail = *state;

    corpus_free(&mail->corpus);
    json_decref(mail->tally);
    g_array_unref(mail->letters);
    g_string_chunk_free(mail->strings);
    g_free(mail);
    return 0;
}

const char *text_of(struct sorted_mail *mail, const char *format, ...)
{
    va_list args;

    va_start(args, format);

    g_autofree char *text = g_strdup_vprintf(format, args);

    va_end(args);
    return g_string_chunk_insert(mail->strings, text);
}

void add_letter(struct sorted_mail *mail, struct letter letter)
{
    g_array_append_val(mail->letters, letter);
}

void add_letters(struct sorted_mail *mail, int count, struct letter letter)
{
    const char *stem = letter.body;

    for (int i = 0; i < count; i++) {
        letter.body = text_of(mail, "%s %d", stem, i);
        char *text = g_string_chunk_insert(mail->strings, letter.body);

        for (char *at = text; *at != '\0'; at++)
            *at = g_ascii_isdigit(*at) ? (char)(*at - '0' + 'a') : *at == ' ' ? 'x' : *at;
        letter.text = text;
        add_letter(mail, letter);
    }
}

static const char *or_empty(const char *text)
{
    return text != NULL ? text : "";
}

static struct text_span span_of(const char *text)
{
    return (struct text_span){or_empty(text), strlen(or_empty(text))};
}

static void read_context(struct message *reader, const struct letter *letter, struct text *text)
{
    g_autofree char *headers = g_strdup_printf("Subject: %s\nMessage-ID: %s\nReferences: %s\n\n",
                                               or_empty(letter->subject), or_empty(letter->id),
                                               or_empty(letter->references));

    message_reset(reader);
    message_feed(reader, headers, strlen(headers));
    *text = *message_finish(reader);
}

const struct corpus *sorted_mail_build(struct sorted_mail *mail)
{
    static const struct text_settings text = TEXT_SETTINGS_DEFAULT;
    struct tally *tally = tally_new();
    struct corpus_builder *builder = corpus_builder_new(&text, &mail->settings, tally);
    struct message *reader = message_new(&text);

    for (size_t i = 0; i < mail->letters->len; i++) {
        const struct letter *letter = &g_array_index(mail->letters, struct letter, i);
        g_autoptr(GDateTime) sent =
            g_date_time_new_from_unix_utc(mail->now - (int64_t)letter->age * 24 * 60 * 60);
        g_autofree char *date = g_date_time_format(sent, "%d %b %Y %T +0000");
        struct mail message = {
            .source = letter->body,
            .kind = letter->kind,
            .auto_filed = letter->auto_filed,
            .by_thread = letter->by_thread,
            .categories = &letter->category,
            .category_count = letter->kind == MAIL_FILED,
            .stored_category = or_empty(letter->verdict),
            .date = letter->age == 0 ? "" : date,
            .unread = letter->unread,
        };

        read_context(reader, letter, &message.text);
        message.text.fields[FIELD_BODY] =
            span_of(letter->text != NULL ? letter->text : letter->body);
        tally_read(tally, letter->kind == MAIL_FILED  ? letter->category
                          : letter->kind == MAIL_LEFT ? TALLY_INBOX
                                                      : TALLY_UNSORTED);
        assert_true(corpus_builder_add(builder, &message, &mail->failure));
    }
    corpus_free(&mail->corpus);
    json_decref(mail->tally);
    mail->corpus = corpus_builder_finish(builder, &mail->notes, &mail->failure);
    mail->tally = tally_json(tally);
    corpus_builder_free(&builder);
    tally_free(&tally);
    message_free(&reader);
    return mail->corpus;
}

static bool is_in(const struct corpus *corpus, size_t example, const char *category)
{
    size_t label = corpus->examples[example].category;

    return strcmp(label < corpus->category_count ? corpus->categories[label] : TALLY_INBOX,
                  category) == 0;
}

const struct example *find_example(const struct sorted_mail *mail, const char *category,
                                   const char *body)
{
    for (size_t i = 0; i < mail->corpus->example_count; i++) {
        if (is_in(mail->corpus, i, category) && strcmp(mail->corpus->examples[i].source, body) == 0)
            return &mail->corpus->examples[i];
    }
    return NULL;
}

size_t count_held_out(const struct sorted_mail *mail, const char *category)
{
    size_t count = 0;

    for (size_t i = 0; i < mail->corpus->example_count; i++)
        count += is_in(mail->corpus, i, category) && mail->corpus->examples[i].held_out;
    return count;
}

json_int_t count_skipped(const struct sorted_mail *mail, const char *category, const char *reason)
{
    json_t *row = json_object_get(json_object_get(mail->tally, "categories"), category);

    return json_integer_value(json_object_get(json_object_get(row, "skipped"), reason));
}
