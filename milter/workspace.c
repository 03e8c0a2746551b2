#include "milter/workspace.h"

#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPARE_LIMIT = 32,
    CLASSIFIERS_PER_CORE = 2,
};

/* A stack, so that the spare whose memory is warmest goes out first. */
struct pool {
    pthread_mutex_t lock;
    size_t count;
    void *spares[SPARE_LIMIT];
};

static struct pool readers = {.lock = PTHREAD_MUTEX_INITIALIZER};
static struct pool classifiers = {.lock = PTHREAD_MUTEX_INITIALIZER};
static sem_t classifiers_free;

void workspace_prepare(void)
{
    sem_init(&classifiers_free, 0, MIN(CLASSIFIERS_PER_CORE * g_get_num_processors(), SPARE_LIMIT));
}

static void *pool_take(struct pool *pool)
{
    void *spare;

    pthread_mutex_lock(&pool->lock);
    spare = pool->count > 0 ? pool->spares[--pool->count] : NULL;
    pthread_mutex_unlock(&pool->lock);
    return spare;
}

static bool pool_keep(struct pool *pool, void *spare)
{
    bool kept;

    pthread_mutex_lock(&pool->lock);
    kept = pool->count < SPARE_LIMIT;
    if (kept)
        pool->spares[pool->count++] = spare;
    pthread_mutex_unlock(&pool->lock);
    return kept;
}

static bool same_settings(const struct text_settings *a, const struct text_settings *b)
{
    return a->limit == b->limit && a->keep_subject_tag == b->keep_subject_tag &&
           a->ignored_context == b->ignored_context &&
           a->drops_scrub_notices == b->drops_scrub_notices &&
           strcmp(a->charset, b->charset) == 0 && strcmp(a->headers, b->headers) == 0;
}

static void reader_free(struct pooled_reader *reader)
{
    if (reader != NULL)
        message_free(&reader->message);
    free(reader);
}

struct pooled_reader *workspace_borrow_reader(const struct text_settings *settings)
{
    struct pooled_reader *reader = pool_take(&readers);

    if (reader != NULL && same_settings(&reader->settings, settings))
        return reader;
    reader_free(reader);
    reader = malloc(sizeof(*reader));
    if (reader == NULL)
        return NULL;
    reader->settings = *settings;
    reader->message = message_new(settings);
    if (reader->message != NULL)
        return reader;
    free(reader);
    return NULL;
}

void workspace_return_reader(struct pooled_reader **reader)
{
    if (*reader == NULL)
        return;
    message_reset((*reader)->message);
    if (!pool_keep(&readers, *reader))
        reader_free(*reader);
    *reader = NULL;
}

bool workspace_classify(const struct model *model, const struct verdict_settings *settings,
                        const struct text *text, struct verdict *verdict_r)
{
    struct classifier *classifier;
    bool done;

    while (sem_wait(&classifiers_free) != 0)
        continue;
    classifier = pool_take(&classifiers);
    if (classifier == NULL)
        classifier = classifier_new();
    done = classifier != NULL && classifier_run(classifier, model, settings, text, verdict_r);
    if (classifier != NULL && !(done && pool_keep(&classifiers, classifier)))
        classifier_free(&classifier);
    sem_post(&classifiers_free);
    return done;
}
