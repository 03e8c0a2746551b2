#include "milter/errand.h"

#include <glib.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    OVERDUE_LIMIT = 64,
};

/* The caller's, until it is overdue; then its thread's. */
struct trip {
    const struct errand *errand;
    pthread_cond_t ended;
    bool done;
    bool overdue;
    GList link; /* among the overdue, with a hash of its path */
    max_align_t data[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GQueue overdue;

bool thread_start(void *(*run)(void *), void *argument, struct failure *failure)
{
    pthread_t thread;
    int error = pthread_create(&thread, NULL, run, argument);

    if (error != 0)
        return fail(failure, EX_OSERR, "cannot start a thread: %s", strerror(error));
    pthread_detach(thread);
    return true;
}

struct timespec deadline_in(int milliseconds)
{
    gint64 time = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;

    return (struct timespec){time / G_USEC_PER_SEC, time % G_USEC_PER_SEC * 1000};
}

static void trip_free(struct trip *trip)
{
    pthread_cond_destroy(&trip->ended);
    free(trip);
}

static void *make_trip(void *argument)
{
    struct trip *trip = argument;
    bool forgotten;

    trip->errand->run(trip->data);
    pthread_mutex_lock(&lock);
    trip->done = true;
    forgotten = trip->overdue;
    if (forgotten && trip->link.data != NULL)
        g_queue_unlink(&overdue, &trip->link);
    pthread_cond_signal(&trip->ended);
    pthread_mutex_unlock(&lock);
    if (forgotten && trip->errand->discard != NULL)
        trip->errand->discard(trip->data);
    if (forgotten)
        trip_free(trip);
    return NULL;
}

static bool is_hopeless(const void *path_hash)
{
    bool hopeless;

    pthread_mutex_lock(&lock);
    hopeless = overdue.length >= OVERDUE_LIMIT || g_queue_find(&overdue, path_hash) != NULL;
    pthread_mutex_unlock(&lock);
    return hopeless;
}

static bool await(struct trip *trip)
{
    const struct timespec deadline = deadline_in(trip->errand->patience);
    bool done;

    pthread_mutex_lock(&lock);
    while (!trip->done &&
           pthread_cond_clockwait(&trip->ended, &lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    done = trip->done;
    trip->overdue = !done;
    if (!done && trip->link.data != NULL)
        g_queue_push_tail_link(&overdue, &trip->link);
    pthread_mutex_unlock(&lock);
    return done;
}

bool errand_run(const struct errand *errand, const char *path, void *data)
{
    void *path_hash = path != NULL ? GUINT_TO_POINTER(g_str_hash(path)) : NULL;
    struct failure failure;
    struct trip *trip;

    if (path != NULL && is_hopeless(path_hash))
        return false;
    trip = malloc(sizeof(*trip) + errand->size);
    if (trip == NULL)
        return false;
    *trip = (struct trip){errand, PTHREAD_COND_INITIALIZER, .link.data = path_hash};
    memcpy(trip->data, data, errand->size);
    if (!thread_start(make_trip, trip, &failure)) {
        trip_free(trip);
        return false;
    }
    if (!await(trip))
        return false;
    memcpy(data, trip->data, errand->size);
    trip_free(trip);
    return true;
}
