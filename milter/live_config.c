#include "milter/live_config.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct held_config *current;

void live_config_set(struct config *config)
{
    struct held_config *held = g_new0(struct held_config, 1);
    struct held_config *old;

    held->config = config;
    held->references = 1;
    pthread_mutex_lock(&lock);
    old = current;
    current = held;
    pthread_mutex_unlock(&lock);
    live_config_release(&old);
}

struct held_config *live_config_get(void)
{
    struct held_config *held;

    pthread_mutex_lock(&lock);
    held = current;
    held->references++;
    pthread_mutex_unlock(&lock);
    return held;
}

void live_config_release(struct held_config **held)
{
    if (*held != NULL && --(*held)->references == 0) {
        config_free(&(*held)->config);
        g_free(*held);
    }
    *held = NULL;
}
