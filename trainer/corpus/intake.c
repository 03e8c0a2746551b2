#include "trainer/corpus/intake.h"

#include <gmime/gmime.h>
#include <string.h>
#include <xxhash.h>

#include "model/score/history.h"
#include "model/score/verdict.h"
#include "trainer/corpus/word_index.h"

enum {
    CLOCK_SLACK = 2 * 24 * 60 * 60 /* seconds by which a sender's clock may be ahead */
};

/* What a worker hands over. The spellings follow the list. */
struct cut_mail {
    uint64_t digest;
    uint64_t key;
    struct sketch sketch;
    uint32_t count;
    struct opening opening;
    uint32_t notes;
    struct word list[];
};

static void *scratch_new(void *context)
{
    (void)context;
    return segmenter_new();
}

static void scratch_free(void *scratch)
{
    struct segmenter *segmenter = scratch;

    segmenter_free(&segmenter);
}

static bool cut(void *context, void *segmenter, const struct mail *mail, GString *result)
{
    const struct words *words = segmenter_run(segmenter, &mail->text);
    uint64_t chain = 0;
    size_t text_length = 0;

    (void)context;
    if (words == NULL || (words->notes & NOTE_NO_MEMORY) != 0)
        return false;
    for (size_t i = 0; i < words->count; i++) {
        const struct word *word = &words->list[i];

        chain = (chain << 23 | chain >> 41) * UINT64_C(0x9e3779b97f4a7c15) + word->hash +
                (uint64_t)word->zone * 2 + word->joined;
        text_length = MAX(text_length, word->offset + word->length);
    }

    struct cut_mail head = {
        .digest = XXH3_64bits(&chain, sizeof(chain)),
        .key = history_message_key(&mail->text),
        .sketch = sketch_of(words),
        .count = (uint32_t)words->count,
        .opening = words->opening,
        .notes = words->notes,
    };

    g_string_append_len(result, (const char *)&head, sizeof(head));
    g_string_append_len(result, (const char *)words->list,
                        (gssize)(words->count * sizeof(struct word)));
    g_string_append_len(result, words->text, (gssize)text_length);
    return true;
}

static uint32_t category_number(struct corpus_builder *builder, const char *name)
{
    void *number;

    if (!g_hash_table_lookup_extended(builder->numbers, name, NULL, &number)) {
        char *copy = g_string_chunk_insert(builder->corpus->strings, name);

        number = GUINT_TO_POINTER(builder->names->len);
        g_hash_table_insert(builder->numbers, copy, number);
        g_ptr_array_add(builder->names, copy);
    }
    return GPOINTER_TO_UINT(number);
}

static size_t class_count(const struct mail *mail)
{
    return mail->kind == MAIL_LEFT ? 1 : mail->category_count;
}

static const char *class_name(const struct mail *mail, size_t index)
{
    return mail->kind == MAIL_LEFT ? INBOX_CLASS : mail->categories[index];
}

static const char *stored_verdict(struct corpus_builder *builder, const struct mail *mail)
{
    if (mail->stored_category[0] == '\0' || strcmp(mail->stored_category, UNSURE_NAME) == 0)
        return NULL;
    return g_string_chunk_insert_const(builder->corpus->strings, mail->stored_category);
}

int64_t corpus_mail_date(const struct mail *mail)
{
    g_autoptr(GDateTime) date =
        mail->date[0] != '\0' ? g_mime_utils_header_decode_date(mail->date) : NULL;

    return date != NULL ? MAX(g_date_time_to_unix(date), 0) : 0;
}

static struct context_span keep_context(struct corpus *corpus, const struct text *text)
{
    struct context_span context = context_of(text);
    void *keys = g_memdup2(context.keys, MAX(context.count, 1) * sizeof(*context.keys));

    g_ptr_array_add(corpus->keys, keys);
    context.keys = keys;
    return context;
}

static bool file(struct corpus_builder *builder, const struct mail *mail, const struct words *words,
                 const struct cut_mail *head, struct failure *failure)
{
    int64_t date = corpus_mail_date(mail);
    struct filing filing = {
        .example.words = word_index_pack(builder->corpus->word_index, words, failure),
        .example.source = g_string_chunk_insert(builder->corpus->strings, mail->source),
        /* A date in the future would keep a message the newest for ever. */
        .example.date = date > builder->selection.now + CLOCK_SLACK ? 0 : date,
        .example.key = head->key,
        .example.context = keep_context(builder->corpus, &mail->text),
        .example.opening = head->opening,
        .example.weight = 1,
        .digest = head->digest,
        .verdict = stored_verdict(builder, mail),
        .was_unsure = strcmp(mail->stored_category, UNSURE_NAME) == 0,
        .message = threads_add(builder->threads, context_of(&mail->text), head->digest),
        .sketch = head->sketch,
        .unread = mail->unread,
        .auto_filed = mail->auto_filed,
        .by_thread = mail->by_thread,
    };

    if (filing.example.words == NULL)
        return false;
    filing.circumstances = head->key + filing.was_unsure;
    for (size_t i = 0; i < mail->text.context_count; i++)
        filing.circumstances = 3 * filing.circumstances + mail->text.context[i].key;
    if ((words->notes & NOTE_UNDECODABLE) != 0 && builder->notes.undecodable++ == 0)
        builder->notes.undecodable_source = filing.example.source;
    if (mail->kind == MAIL_UNSORTED)
        g_array_append_val(builder->unsorted, filing);
    for (size_t i = 0; i < class_count(mail); i++) {
        filing.example.category = category_number(builder, class_name(mail, i));
        g_array_append_val(builder->filings, filing);
    }
    return true;
}

/* A verdict needs known words, so punctuation alone can teach nothing. */
static bool has_words(const struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        if (words->list[i].kind != WORD_MARK)
            return true;
    }
    return false;
}

static bool collect(void *context, const struct mail *mail, const void *result, size_t length,
                    struct failure *failure)
{
    struct corpus_builder *builder = context;
    const struct cut_mail *head = result;
    struct words words = {.text = (const char *)(head->list + head->count),
                          .list = head->list,
                          .count = head->count,
                          .notes = head->notes};

    (void)length;
    if (has_words(&words))
        return file(builder, mail, &words, head, failure);
    if (mail->kind == MAIL_UNSORTED)
        tally_drop(builder->selection.tally, TALLY_UNSORTED, "without words", 1);
    for (size_t i = 0; i < class_count(mail); i++)
        tally_drop(builder->selection.tally, tally_name(class_name(mail, i)), "without words", 1);
    return true;
}

const struct mail_job intake_job = {scratch_new, scratch_free, cut, collect};
