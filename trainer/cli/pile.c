/*
 * The pile's size is not known beforehand. So each message draws a lot, and is kept if it would be
 * in the sample were the pile to end there. The last cut is made when the pile does end.
 */
#include "trainer/cli/pile.h"

#include <string.h>
#include <xxhash.h>

#include "trainer/archive/archive.h"
#include "trainer/archive/mail_stream.h"
#include "trainer/cli/tally_output.h"
#include "trainer/cli/training_output.h"
#include "trainer/corpus/builder.h"
#include "trainer/eval/evaluate.h"

enum {
    SUBJECT_CHARACTERS = 72,
    PROGRESS_STEP = 1000, /* messages */
};

struct pile_reader {
    struct pile *pile;
    const struct model *model;
    const struct verdict_settings *settings;
    struct corpus_builder *builder;
    struct mail_stream *judging; /* NULL without a model */
};

static bool is_sampled(const char *source, size_t pile_size)
{
    return (XXH3_64bits(source, strlen(source)) >> 32) * pile_size >> 32 < PILE_LIMIT;
}

char *pile_subject(const struct mail *mail)
{
    const struct text_span *fields = mail->text.fields;
    struct text_span span = fields[fields[FIELD_SUBJECT].length > 0 ? FIELD_SUBJECT : FIELD_BODY];
    const char *end = span.data;

    for (int i = 0; i < SUBJECT_CHARACTERS && end < span.data + span.length; i++)
        end = g_utf8_next_char(end);
    return g_strstrip(g_strdelimit(g_strndup(span.data, (size_t)(end - span.data)), "\t\n", ' '));
}

static bool judge(void *context, void *classifier, const struct mail *mail, GString *result)
{
    const struct pile_reader *reader = context;
    struct verdict verdict;

    if (!classifier_run(classifier, reader->model, reader->settings, &mail->text, &verdict))
        return false;

    struct pile_message opinion = {
        .tag = verdict.doubt == DOUBT_NONE ? verdict.best : NO_CATEGORY,
        .doubt =
            model_knows_message(reader->model, &mail->text) ? 0 : 1 - (float)verdict.confidence,
    };

    g_string_append_len(result, (const char *)&opinion, sizeof(opinion));
    return true;
}

static bool note_opinion(void *context, const struct mail *mail, const void *result,
                         size_t length G_GNUC_UNUSED, struct failure *failure G_GNUC_UNUSED)
{
    const struct pile_reader *reader = context;
    const struct pile_message *opinion = result;
    struct pile_message *note = g_hash_table_lookup(reader->pile->notes, mail->source);

    note->tag = opinion->tag;
    note->doubt = opinion->doubt;
    return true;
}

static bool take_mail(void *context, const struct mail *mail, struct failure *failure)
{
    struct pile_reader *reader = context;
    struct pile *pile = reader->pile;

    if (pile->read++ % PROGRESS_STEP == 0) {
        g_autofree char *stage = g_strdup_printf("Reading mail: %zu", pile->read - 1);

        training_as_text.progress(stage);
    }
    if (!is_sampled(mail->source, pile->read))
        return true;

    struct pile_message *note = g_new0(struct pile_message, 1);

    note->subject = pile_subject(mail);
    if (mail->text.context_count > 0 && mail->text.context[0].kind == CONTEXT_SENDER)
        note->sender = mail->text.context[0].key;
    g_hash_table_insert(pile->notes, g_strdup(mail->source), note);
    return corpus_builder_add(reader->builder, mail, failure) &&
           (reader->judging == NULL || mail_stream_push(reader->judging, mail, failure));
}

static void note_free(void *data)
{
    struct pile_message *note = data;

    g_free((char *)note->subject);
    g_free(note);
}

static bool list_messages(struct pile *pile, struct failure *failure)
{
    for (size_t i = 0; i < pile->corpus->unsorted_count; i++) {
        const struct example *example = &pile->corpus->unsorted[i];
        struct pile_message *note = g_hash_table_lookup(pile->notes, example->source);

        note->example = example;
        if (is_sampled(example->source, pile->read))
            g_ptr_array_add(pile->messages, note);
    }
    return pile->messages->len > 0 || fail(failure, EX_NOINPUT, "there is no mail to group");
}

bool pile_read(struct pile *pile_r, const struct invocation *invocation, const struct model *model,
               struct failure *failure)
{
    static const struct mail_job job = {classifier_scratch_new, classifier_scratch_free, judge,
                                        note_opinion};
    const struct config *config = invocation->config;
    struct pile_reader reader = {pile_r, model, .settings = &config->verdict};
    struct archive_request request = {
        .text = model != NULL ? model_text_settings(model) : &config->text,
        .sink = take_mail,
        .sink_context = &reader,
        .tally = tally_new(),
    };

    *pile_r = (struct pile){
        .text = request.text,
        .messages = g_ptr_array_new(),
        .notes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, note_free),
    };
    reader.builder = corpus_builder_new(request.text, &config->training, request.tally);
    reader.judging = model != NULL ? mail_stream_new(&job, &reader) : NULL;
    if (archive_read_unsorted((const char *const *)invocation->operands, &request, failure) &&
        (reader.judging == NULL || mail_stream_flush(reader.judging, failure)))
        pile_r->corpus = corpus_builder_finish_unsorted(reader.builder, failure);
    training_as_text.progress("");
    tally_print_skipped(request.tally, stderr);
    mail_stream_free(&reader.judging);
    corpus_builder_free(&reader.builder);
    tally_free(&request.tally);
    return pile_r->corpus != NULL && list_messages(pile_r, failure);
}

void pile_release(struct pile *pile)
{
    g_ptr_array_unref(pile->messages);
    g_hash_table_unref(pile->notes);
    corpus_free(&pile->corpus);
}
