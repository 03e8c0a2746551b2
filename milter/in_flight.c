#include "milter/in_flight.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    /* Long enough for libmilter to read what is already sent, and to send a last reply. */
    STEP_NANOSECONDS = 50 * 1000 * 1000,
    EARLY_STEPS = 600, /* 30 seconds */
    LATE_STEPS = 20,
};

struct held_config {
    struct config *config;
    atomic_uint references;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct held_config *current;

static atomic_bool stopping;
static atomic_uint early;
static atomic_uint late;
static atomic_uint finished;

static void release(struct held_config *held)
{
    if (held != NULL && --held->references == 0) {
        config_free(&held->config);
        g_free(held);
    }
}

void in_flight_configure(struct config *config)
{
    struct held_config *held = g_new0(struct held_config, 1);
    struct held_config *old;

    held->config = config;
    held->references = 1;
    pthread_mutex_lock(&lock);
    old = current;
    current = held;
    pthread_mutex_unlock(&lock);
    release(old);
}

const struct config *in_flight_enter(struct ticket *ticket_r)
{
    pthread_mutex_lock(&lock);
    *ticket_r = (struct ticket){.held = current, .late = stopping};
    current->references++;
    pthread_mutex_unlock(&lock);
    atomic_fetch_add(ticket_r->late ? &late : &early, 1);
    return ticket_r->held->config;
}

void in_flight_leave(struct ticket *ticket)
{
    release(g_steal_pointer(&ticket->held));
    finished++;
    atomic_fetch_sub(ticket->late ? &late : &early, 1);
}

unsigned in_flight_count(void)
{
    return early + late;
}

/* Returns false if a signal came. */
static bool rest(const sigset_t *signals)
{
    const struct timespec step = {.tv_nsec = STEP_NANOSECONDS};

    return sigtimedwait(signals, NULL, &step) < 0;
}

unsigned in_flight_drain(const sigset_t *signals)
{
    bool patient = rest(signals);

    stopping = true;
    for (int step = 0; patient && step < EARLY_STEPS && early > 0; step++)
        patient = rest(signals);
    for (int step = 0; patient && step < LATE_STEPS; step++) {
        unsigned before = finished;

        patient = rest(signals);
        if (in_flight_count() == 0 && finished == before)
            break;
    }
    return in_flight_count();
}
