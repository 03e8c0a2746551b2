/*
 * Batches go round a ring: the caller fills one, any thread works on it, and the caller collects
 * it. When the ring is full the caller works too, so there is one thread fewer than cores.
 */
#include "trainer/archive/mail_stream.h"

#include <pthread.h>
#include <stdalign.h>
#include <string.h>

#include "trainer/base/parallel.h"

enum {
    BATCH_MESSAGES = 64,
    BATCH_BYTES = 128 * 1024, /* of copied mail, unless one message needs more */
    BATCHES_PER_WORKER = 4,
    ALONE_MESSAGES = 8, /* done on the caller's thread before any other starts */
};

struct batched_mail {
    struct mail mail;
    size_t result_start;
    size_t result_length;
};

struct mail_batch {
    struct batched_mail items[BATCH_MESSAGES];
    size_t count;
    size_t bytes;
    char *store; /* what the items point to */
    size_t store_size;
    GString *results;
    bool done; /* under the lock */
    bool failed;
};

struct worker {
    struct mail_stream *stream;
    void *scratch;
    pthread_t thread;
};

struct mail_stream {
    const struct mail_job *job;
    void *context;
    void *scratch; /* the caller's */
    GString *result;
    size_t pushed;
    bool failed;

    struct worker *workers;
    size_t worker_count;
    struct mail_batch *ring; /* NULL until there are workers */
    size_t ring_size;

    pthread_mutex_t lock;
    pthread_cond_t batch_filled;
    pthread_cond_t batch_done;
    size_t collected; /* collected <= claimed <= filled, each a count of batches */
    size_t claimed;
    size_t filled;
    bool stopping;
};

static struct mail_batch *batch_at(const struct mail_stream *stream, size_t number)
{
    return &stream->ring[number % stream->ring_size];
}

static void work_on(const struct mail_stream *stream, void *scratch, struct mail_batch *batch)
{
    GString *results = g_string_truncate(batch->results, 0);

    for (size_t i = 0; i < batch->count && !batch->failed; i++) {
        struct batched_mail *item = &batch->items[i];

        g_string_set_size(results, results->len + (-results->len & (alignof(max_align_t) - 1)));
        item->result_start = results->len;
        batch->failed = !stream->job->work(stream->context, scratch, &item->mail, results);
        item->result_length = results->len - item->result_start;
    }
}

/* Called with the lock held, which it gives up meanwhile. */
static void claim_and_work(struct mail_stream *stream, void *scratch)
{
    struct mail_batch *batch = batch_at(stream, stream->claimed++);

    pthread_mutex_unlock(&stream->lock);
    work_on(stream, scratch, batch);
    pthread_mutex_lock(&stream->lock);
    batch->done = true;
    pthread_cond_signal(&stream->batch_done);
}

static void *run_worker(void *argument)
{
    struct worker *worker = argument;
    struct mail_stream *stream = worker->stream;

    pthread_mutex_lock(&stream->lock);
    while (!stream->stopping) {
        if (stream->claimed < stream->filled)
            claim_and_work(stream, worker->scratch);
        else
            pthread_cond_wait(&stream->batch_filled, &stream->lock);
    }
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

/* A worker that cannot be had only makes the stream slower. */
static void start_workers(struct mail_stream *stream)
{
    size_t cores = parallel_workers();

    if (cores == 1)
        return;
    stream->ring_size = cores * BATCHES_PER_WORKER;
    stream->ring = g_new0(struct mail_batch, stream->ring_size);
    for (size_t i = 0; i < stream->ring_size; i++)
        stream->ring[i].results = g_string_new(NULL);

    stream->workers = g_new0(struct worker, cores - 1);
    while (stream->worker_count < cores - 1) {
        struct worker *worker = &stream->workers[stream->worker_count];

        worker->stream = stream;
        worker->scratch = stream->job->scratch_new(stream->context);
        if (worker->scratch == NULL)
            return;
        if (pthread_create(&worker->thread, NULL, run_worker, worker) != 0) {
            stream->job->scratch_free(worker->scratch);
            return;
        }
        stream->worker_count++;
    }
}

static bool collect_oldest(struct mail_stream *stream, struct failure *failure)
{
    struct mail_batch *batch = batch_at(stream, stream->collected);

    pthread_mutex_lock(&stream->lock);
    while (!batch->done) {
        if (stream->claimed < stream->filled)
            claim_and_work(stream, stream->scratch);
        else
            pthread_cond_wait(&stream->batch_done, &stream->lock);
    }
    batch->done = false;
    pthread_mutex_unlock(&stream->lock);

    stream->failed = true; /* unless the end is reached */
    if (batch->failed)
        return fail_no_memory(failure);
    for (size_t i = 0; i < batch->count; i++) {
        const struct batched_mail *item = &batch->items[i];

        if (!stream->job->collect(stream->context, &item->mail,
                                  batch->results->str + item->result_start, item->result_length,
                                  failure))
            return false;
    }
    batch->count = batch->bytes = 0;
    stream->collected++;
    stream->failed = false;
    return true;
}

/* Hands on the batch that was being filled, and makes sure that the next one is free. */
static bool submit(struct mail_stream *stream, struct failure *failure)
{
    pthread_mutex_lock(&stream->lock);
    stream->filled++;
    pthread_mutex_unlock(&stream->lock);
    pthread_cond_signal(&stream->batch_filled);
    return stream->filled - stream->collected < stream->ring_size ||
           collect_oldest(stream, failure);
}

static bool do_alone(struct mail_stream *stream, const struct mail *mail, struct failure *failure)
{
    GString *result = g_string_truncate(stream->result, 0);

    if (!stream->job->work(stream->context, stream->scratch, mail, result))
        return fail_no_memory(failure);
    return stream->job->collect(stream->context, mail, result->str, result->len, failure);
}

/* A multiple of a pointer's size, so that copies can follow one another. */
size_t mail_copy_size(const struct mail *mail)
{
    size_t size =
        strlen(mail->source) + 1 + strlen(mail->stored_category) + 1 + strlen(mail->date) + 1;

    for (size_t i = 0; i < mail->category_count; i++)
        size += sizeof(char *) + strlen(mail->categories[i]) + 1;
    for (int field = 0; field < FIELD_COUNT; field++)
        size += mail->text.fields[field].length;
    return size + (-size & (sizeof(char *) - 1));
}

static const char *copy_bytes(char **cursor, const char *bytes, size_t length)
{
    const char *copy = memcpy(*cursor, bytes, length);

    *cursor += length;
    return copy;
}

static const char *copy_string(char **cursor, const char *string)
{
    return copy_bytes(cursor, string, strlen(string) + 1);
}

void mail_copy(const struct mail *mail, void *store, struct mail *copy_r)
{
    const char **categories = store;
    char *cursor = (char *)(categories + mail->category_count);

    *copy_r = *mail;
    copy_r->source = copy_string(&cursor, mail->source);
    copy_r->stored_category = copy_string(&cursor, mail->stored_category);
    copy_r->date = copy_string(&cursor, mail->date);
    copy_r->categories = categories;
    for (size_t i = 0; i < mail->category_count; i++)
        categories[i] = copy_string(&cursor, mail->categories[i]);
    for (int field = 0; field < FIELD_COUNT; field++) {
        struct text_span *span = &copy_r->text.fields[field];

        span->data = copy_bytes(&cursor, span->data, span->length);
    }
}

static bool add_to_batch(struct mail_stream *stream, const struct mail *mail,
                         struct failure *failure)
{
    struct mail_batch *batch = batch_at(stream, stream->filled);
    size_t size = mail_copy_size(mail);

    if (batch->count == BATCH_MESSAGES ||
        (batch->count > 0 && batch->bytes + size > batch->store_size)) {
        if (!submit(stream, failure))
            return false;
        batch = batch_at(stream, stream->filled);
    }
    if (size > batch->store_size) {
        g_free(batch->store);
        batch->store_size = MAX(size, BATCH_BYTES);
        batch->store = g_malloc(batch->store_size);
    }
    mail_copy(mail, batch->store + batch->bytes, &batch->items[batch->count++].mail);
    batch->bytes += size;
    return true;
}

struct mail_stream *mail_stream_new(const struct mail_job *job, void *context)
{
    struct mail_stream *stream = g_new0(struct mail_stream, 1);

    stream->job = job;
    stream->context = context;
    stream->result = g_string_new(NULL);
    pthread_mutex_init(&stream->lock, NULL);
    pthread_cond_init(&stream->batch_filled, NULL);
    pthread_cond_init(&stream->batch_done, NULL);
    return stream;
}

bool mail_stream_push(void *argument, const struct mail *mail, struct failure *failure)
{
    struct mail_stream *stream = argument;

    if (stream->scratch == NULL)
        stream->scratch = stream->job->scratch_new(stream->context);
    if (stream->scratch == NULL)
        return fail_no_memory(failure);
    if (stream->pushed++ == ALONE_MESSAGES)
        start_workers(stream);
    if (stream->ring == NULL)
        return do_alone(stream, mail, failure);
    return add_to_batch(stream, mail, failure);
}

bool mail_stream_flush(struct mail_stream *stream, struct failure *failure)
{
    if (stream->ring == NULL)
        return true;
    if (stream->failed || !submit(stream, failure))
        return false;
    while (stream->collected < stream->filled) {
        if (!collect_oldest(stream, failure))
            return false;
    }
    return true;
}

void mail_stream_free(struct mail_stream **stream_p)
{
    struct mail_stream *stream = *stream_p;

    if (stream == NULL)
        return;
    pthread_mutex_lock(&stream->lock);
    stream->stopping = true;
    pthread_cond_broadcast(&stream->batch_filled);
    pthread_mutex_unlock(&stream->lock);
    for (size_t i = 0; i < stream->worker_count; i++) {
        pthread_join(stream->workers[i].thread, NULL);
        stream->job->scratch_free(stream->workers[i].scratch);
    }
    if (stream->scratch != NULL)
        stream->job->scratch_free(stream->scratch);
    for (size_t i = 0; i < stream->ring_size; i++) {
        g_free(stream->ring[i].store);
        g_string_free(stream->ring[i].results, TRUE);
    }
    pthread_cond_destroy(&stream->batch_done);
    pthread_cond_destroy(&stream->batch_filled);
    pthread_mutex_destroy(&stream->lock);
    g_string_free(stream->result, TRUE);
    g_free(stream->ring);
    g_free(stream->workers);
    g_clear_pointer(stream_p, g_free);
}
