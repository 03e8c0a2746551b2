#include "trainer/base/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    WORKER_LIMIT = 64
};

struct loop {
    size_t count;
    size_t grain;
    parallel_job *job;
    void *context;
    atomic_size_t next_item;
    atomic_size_t next_worker;
};

static size_t worker_count = 1;

static void count_workers(void)
{
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
        worker_count = MIN((size_t)CPU_COUNT(&allowed), WORKER_LIMIT);
}

size_t parallel_workers(void)
{
    static pthread_once_t counted = PTHREAD_ONCE_INIT;

    pthread_once(&counted, count_workers);
    return worker_count;
}

static void *work(void *argument)
{
    struct loop *loop = argument;
    size_t worker = atomic_fetch_add(&loop->next_worker, 1);
    size_t begin;

    while ((begin = atomic_fetch_add(&loop->next_item, loop->grain)) < loop->count)
        loop->job(loop->context, begin, MIN(begin + loop->grain, loop->count), worker);
    return NULL;
}

void parallel_for(size_t count, size_t grain, parallel_job *job, void *context)
{
    struct loop loop = {.count = count, .grain = grain, .job = job, .context = context};
    size_t wanted = MIN(parallel_workers(), (count + grain - 1) / grain);
    pthread_t threads[WORKER_LIMIT];
    size_t started = 0;

    while (started + 1 < wanted && pthread_create(&threads[started], NULL, work, &loop) == 0)
        started++;
    work(&loop);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}
