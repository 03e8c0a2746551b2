#include "trainer/corpus/builder.h"

#include <string.h>
#include <time.h>

#include "model/score/verdict.h"
#include "trainer/corpus/intake.h"
#include "trainer/corpus/word_index.h"

enum {
    STRING_BLOCK_SIZE = 64 * 1024
};

struct corpus_builder *corpus_builder_new(const struct text_settings *text,
                                          const struct training_settings *settings,
                                          struct tally *tally)
{
    struct corpus_builder *builder = g_new0(struct corpus_builder, 1);

    builder->corpus = g_new0(struct corpus, 1);
    builder->corpus->text = *text;
    builder->corpus->word_index = word_index_new();
    builder->corpus->strings = g_string_chunk_new(STRING_BLOCK_SIZE);
    builder->corpus->keys = g_ptr_array_new_with_free_func(g_free);
    builder->selection =
        (struct selection){.settings = settings, .now = time(NULL), .tally = tally};
    builder->threads = threads_new();
    builder->filings = g_array_new(false, false, sizeof(struct filing));
    builder->unsorted = g_array_new(false, false, sizeof(struct filing));
    builder->names = g_ptr_array_new();
    builder->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    builder->stream = mail_stream_new(&intake_job, builder);
    return builder;
}

void corpus_builder_set_time(struct corpus_builder *builder, int64_t now)
{
    if (now != 0)
        builder->selection.now = MIN(now, builder->selection.now);
}

bool corpus_builder_add(void *builder, const struct mail *mail, struct failure *failure)
{
    return mail_stream_push(((struct corpus_builder *)builder)->stream, mail, failure);
}

/*
 * A verdict that names no category was forged, or is older than a change of names. It makes no
 * correction, and so the most that it can do is to make its own message count for little.
 */
static enum origin origin_of(const struct corpus_builder *builder, const struct filing *filing,
                             const bool *has_copy)
{
    void *chosen;

    if (strcmp(builder->names->pdata[filing->example.category], INBOX_CLASS) == 0)
        return filing->auto_filed ? ORIGIN_RETURNED : ORIGIN_FILED;
    if (filing->verdict == NULL && !filing->by_thread)
        return ORIGIN_FILED;
    if (!filing->by_thread &&
        g_hash_table_lookup_extended(builder->numbers, filing->verdict, NULL, &chosen) &&
        GPOINTER_TO_UINT(chosen) != filing->example.category)
        return has_copy[GPOINTER_TO_UINT(chosen)] ? ORIGIN_FILED : ORIGIN_CORRECTED;
    return filing->unread ? ORIGIN_UNCHECKED : ORIGIN_CONFIRMED;
}

/* A message that was copied to another category, and not moved, is no correction. */
static void trace_origins(struct corpus_builder *builder)
{
    if (builder->names->len == 0)
        return;

    bool *has_copy = g_new0(bool, builder->names->len);

    for (size_t first = 0, count; first < builder->filings->len; first += count) {
        struct filing *copies = filing_at(builder->filings, first);

        count = filing_copies(builder->filings, first);
        for (size_t i = 0; i < count; i++)
            has_copy[copies[i].example.category] = true;
        for (size_t i = 0; i < count; i++)
            copies[i].origin = origin_of(builder, &copies[i], has_copy);
        for (size_t i = 0; i < count; i++)
            has_copy[copies[i].example.category] = false;
    }
    g_free(has_copy);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Leaves the categories that have filings, numbered in byte order. */
static void renumber_categories(struct corpus_builder *builder)
{
    g_autoptr(GPtrArray) old_names = builder->names;
    bool *used = g_new0(bool, old_names->len);
    uint32_t *new_numbers = g_new(uint32_t, old_names->len);

    for (size_t i = 0; i < builder->filings->len; i++)
        used[filing_at(builder->filings, i)->example.category] = true;
    builder->names = g_ptr_array_new();
    for (size_t i = 0; i < old_names->len; i++) {
        if (used[i])
            g_ptr_array_add(builder->names, old_names->pdata[i]);
    }
    g_ptr_array_sort(builder->names, by_name);
    for (uint32_t i = 0; i < builder->names->len; i++) {
        void *old = g_hash_table_lookup(builder->numbers, builder->names->pdata[i]);

        new_numbers[GPOINTER_TO_UINT(old)] = i;
        g_hash_table_insert(builder->numbers, builder->names->pdata[i], GUINT_TO_POINTER(i));
    }
    for (size_t i = 0; i < builder->filings->len; i++) {
        struct example *example = &filing_at(builder->filings, i)->example;

        example->category = new_numbers[example->category];
    }
    g_free(used);
    g_free(new_numbers);
    builder->selection.categories = (char *const *)builder->names->pdata;
    builder->selection.category_count = builder->names->len;
}

static bool check_categories(const struct corpus *corpus, struct failure *failure)
{
    if (corpus->class_count == 0)
        return fail(failure, EX_DATAERR, "no message is left to learn from");
    if (corpus->category_count == 0)
        return fail(failure, EX_DATAERR,
                    "only the inbox has mail to learn from; an archive has a folder or mailbox for "
                    "each category, and NAME=PATH gives one");
    if (corpus->class_count == 1)
        return fail(failure, EX_DATAERR,
                    "only one category, \"%s\", has mail to learn from; training needs two or "
                    "more, or an inbox",
                    corpus->categories[0]);
    if (corpus->category_count > CATEGORY_LIMIT)
        return fail(failure, EX_DATAERR, "there are %zu categories, and the limit is %d",
                    corpus->category_count, CATEGORY_LIMIT);
    return true;
}

static void count_notes(const GArray *filings, struct corpus_notes *notes)
{
    for (size_t first = 0, copies; first < filings->len; first += copies) {
        copies = filing_copies(filings, first);
        if (copies > 1 && notes->shared++ == 0)
            notes->shared_source = filing_at(filings, first)->example.source;
    }
    for (size_t i = 0; i < filings->len; i++) {
        notes->corrections += filing_at(filings, i)->origin >= ORIGIN_CORRECTED;
        notes->unchecked += filing_at(filings, i)->origin == ORIGIN_UNCHECKED;
    }
}

static void name_categories(struct corpus *corpus, const GPtrArray *names)
{
    corpus->class_count = names->len;
    corpus->has_inbox = names->len > 0 && strcmp(names->pdata[names->len - 1], INBOX_CLASS) == 0;
    corpus->category_count = corpus->class_count - corpus->has_inbox;
    corpus->categories = g_memdup2(names->pdata, corpus->category_count * sizeof(char *));
}

static void name_threads_and_sort(GArray *filings, struct threads *threads)
{
    for (size_t i = 0; i < filings->len; i++) {
        struct filing *filing = filing_at(filings, i);

        filing->example.thread = threads_name(threads, filing->message);
    }
    g_array_sort(filings, filing_compare);
}

/* Both lists are in order of digest, so one walk finds the copies. */
static void take_unsorted(struct corpus_builder *builder)
{
    struct corpus *corpus = builder->corpus;
    const GArray *filings = builder->filings;
    size_t next = 0;

    corpus->unsorted = g_new(struct example, builder->unsorted->len);
    for (size_t i = 0; i < builder->unsorted->len; i++) {
        const struct filing *one = filing_at(builder->unsorted, i);

        while (next < filings->len && filing_at(filings, next)->digest < one->digest)
            next++;
        if ((i > 0 && one[-1].digest == one->digest) ||
            (next < filings->len && filing_at(filings, next)->digest == one->digest))
            tally_drop(builder->selection.tally, TALLY_UNSORTED, "duplicate", 1);
        else
            corpus->unsorted[corpus->unsorted_count++] = one->example;
    }
}

static bool end_intake(struct corpus_builder *builder, struct failure *failure)
{
    if (!mail_stream_flush(builder->stream, failure))
        return false;
    word_index_seal(builder->corpus->word_index);
    threads_join(builder->threads);
    renumber_categories(builder);
    name_threads_and_sort(builder->filings, builder->threads);
    name_threads_and_sort(builder->unsorted, builder->threads);
    take_unsorted(builder);
    return true;
}

struct corpus *corpus_builder_finish(struct corpus_builder *builder, struct corpus_notes *notes_r,
                                     struct failure *failure)
{
    struct corpus *corpus = builder->corpus;
    GArray *filings = builder->filings;

    if (!end_intake(builder, failure))
        return NULL;
    trace_origins(builder);
    builder->notes.near_duplicates = filings_select(filings, &builder->selection);
    renumber_categories(builder);
    name_categories(corpus, builder->names);
    notes_r->too_little = corpus->class_count < 2;
    if (!check_categories(corpus, failure))
        return NULL;
    *notes_r = builder->notes;
    notes_r->parted = filings_hold_out(filings, corpus);
    count_notes(filings, notes_r);
    corpus->example_count = filings->len;
    corpus->examples = g_new(struct example, corpus->example_count);
    for (size_t i = 0; i < corpus->example_count; i++)
        corpus->examples[i] = filing_at(filings, i)->example;
    return g_steal_pointer(&builder->corpus);
}

struct corpus *corpus_builder_finish_unsorted(struct corpus_builder *builder,
                                              struct failure *failure)
{
    if (!end_intake(builder, failure))
        return NULL;
    if (builder->corpus->unsorted_count == 0) {
        fail(failure, EX_DATAERR, "no message with words was found");
        return NULL;
    }
    return g_steal_pointer(&builder->corpus);
}

void corpus_builder_free(struct corpus_builder **builder)
{
    if (*builder == NULL)
        return;
    mail_stream_free(&(*builder)->stream);
    corpus_free(&(*builder)->corpus);
    threads_free(&(*builder)->threads);
    g_array_unref((*builder)->filings);
    g_array_unref((*builder)->unsorted);
    g_ptr_array_unref((*builder)->names);
    g_hash_table_unref((*builder)->numbers);
    g_clear_pointer(builder, g_free);
}
