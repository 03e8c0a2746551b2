#include "milter/route_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "milter/errand.h"
#include "milter/log.h"
#include "milter/metrics.h"

enum {
    PATIENCE_MILLISECONDS = 1000,
    /* Resting after each write lets busy times share one among many messages. */
    REST_MICROSECONDS = 20 * 1000,
    RETRY_MICROSECONDS = 5 * 1000 * 1000,
    RECORDS_PER_WRITE = 1024,
};

static const char signature[] = ROUTE_FILE_SIGNATURE;
#define SIGNATURE_LENGTH (sizeof(signature) - 1)

struct ring {
    struct route_record *records;
    GHashTable *by_key;
    uint64_t added; /* ever */
    uint64_t saved;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct ring ring;
static char *file_path;
static bool tried; /* to read the file */
static bool failing;

/* Its pages cost nothing until they are used. */
static struct ring ring_new(void)
{
    return (struct ring){.records = g_new0(struct route_record, ROUTE_MEMORY_KEYS),
                         .by_key = g_hash_table_new(g_int64_hash, g_int64_equal)};
}

static void ring_free(struct ring *old)
{
    g_clear_pointer(&old->by_key, g_hash_table_unref);
    g_free(old->records);
}

static const struct route_record *ring_find(const struct ring *in, uint64_t key)
{
    const struct route_record *record =
        in->by_key != NULL ? g_hash_table_lookup(in->by_key, &key) : NULL;

    return record != NULL && route_record_is_fresh(record) ? record : NULL;
}

static void ring_add(struct ring *to, uint64_t key, uint64_t value)
{
    struct route_record *record = &to->records[to->added % ROUTE_MEMORY_KEYS];

    if (ring_find(to, key) != NULL)
        return;
    /* Its key may have expired, and come again in a later record. */
    if (g_hash_table_lookup(to->by_key, record) == record)
        g_hash_table_remove(to->by_key, record);
    *record = (struct route_record){key, value, (uint32_t)(to->added++ / ROUTE_MEMORY_KEYS),
                                    route_record_today()};
    g_hash_table_add(to->by_key, record);
}

/* Takes up `count` records that came from the file. Damaged ones only fail to match. */
static void ring_index(struct ring *loaded, size_t count)
{
    size_t end = 0;

    while (end < count && loaded->records[end].lap == loaded->records[0].lap)
        end++;
    loaded->saved = loaded->added = (uint64_t)loaded->records[0].lap * ROUTE_MEMORY_KEYS + end;
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(loaded->by_key, &loaded->records[(end + i) % count]);
}

void route_memory_put(uint64_t key, uint64_t value)
{
    pthread_mutex_lock(&lock);
    if (ring.records == NULL)
        ring = ring_new();
    ring_add(&ring, key, value);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

bool route_memory_get(uint64_t key, uint64_t *value_r)
{
    const struct route_record *record;

    pthread_mutex_lock(&lock);
    record = ring_find(&ring, key);
    if (record != NULL)
        *value_r = record->value;
    pthread_mutex_unlock(&lock);
    return record != NULL;
}

/* The functions that return a string return NULL if all went well, and otherwise the reason. */

static const char *write_at(int fd, const void *bytes, size_t length, off_t offset)
{
    ssize_t written = pwrite(fd, bytes, length, offset);

    return written == (ssize_t)length ? NULL : g_strerror(written < 0 ? errno : ENOSPC);
}

static const char *claim_file(int fd)
{
    char start[SIGNATURE_LENGTH];
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0)
        return g_strerror(errno);
    if (flock(fd, LOCK_EX | LOCK_NB) != 0)
        return "another milter is using it";
    if (S_ISREG(status.st_mode) && status.st_size == 0)
        return write_at(fd, signature, SIGNATURE_LENGTH, 0);
    if (pread(fd, start, sizeof(start), 0) != sizeof(start) ||
        memcmp(start, signature, sizeof(start)) != 0)
        return "it is some other file, or is damaged: move it away";
    return NULL;
}

/* What was remembered in the meantime goes after what the file holds. */
static const char *load(int fd)
{
    struct ring loaded = ring_new();
    struct ring meantime;
    ssize_t length = pread(fd, loaded.records, ROUTE_MEMORY_KEYS * sizeof(struct route_record),
                           SIGNATURE_LENGTH);

    if (length < 0) {
        const char *reason = g_strerror(errno);

        ring_free(&loaded);
        return reason;
    }
    ring_index(&loaded, length / sizeof(struct route_record));
    pthread_mutex_lock(&lock);
    meantime = ring;
    ring = loaded;
    for (uint64_t i = meantime.added - MIN(meantime.added, ROUTE_MEMORY_KEYS); i < meantime.added;
         i++) {
        const struct route_record *record = &meantime.records[i % ROUTE_MEMORY_KEYS];

        ring_add(&ring, record->key, record->value);
    }
    pthread_mutex_unlock(&lock);
    ring_free(&meantime);
    return NULL;
}

/* Waits for records that the file lacks, and writes some. */
static const char *save(int fd)
{
    struct route_record records[RECORDS_PER_WRITE];
    const char *trouble;
    size_t first;
    size_t count;

    pthread_mutex_lock(&lock);
    while (ring.saved == ring.added)
        pthread_cond_wait(&changed, &lock);
    ring.saved = MAX(ring.saved, ring.added - MIN(ring.added, ROUTE_MEMORY_KEYS));
    first = ring.saved % ROUTE_MEMORY_KEYS;
    count = MIN(ring.added - ring.saved, MIN(RECORDS_PER_WRITE, ROUTE_MEMORY_KEYS - first));
    memcpy(records, ring.records + first, count * sizeof(*records));
    pthread_mutex_unlock(&lock);

    trouble = write_at(fd, records, count * sizeof(*records),
                       (off_t)(SIGNATURE_LENGTH + first * sizeof(*records)));
    pthread_mutex_lock(&lock);
    ring.saved += trouble == NULL ? count : 0;
    pthread_mutex_unlock(&lock);
    if (count < RECORDS_PER_WRITE)
        g_usleep(REST_MICROSECONDS);
    return trouble;
}

/* Returns whether to go on at once; after trouble, it has rested. */
static bool take_outcome(const char *trouble)
{
    if (trouble != NULL) {
        metrics_count(EVENT_MEMORY_ERROR, 1);
        if (!failing)
            log_warning("cannot keep milter.route_memory in %s: %s; a restart will forget which "
                        "team has which conversation",
                        file_path, trouble);
    }
    pthread_mutex_lock(&lock);
    tried = true;
    failing = trouble != NULL;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    if (trouble != NULL)
        g_usleep(RETRY_MICROSECONDS);
    return trouble == NULL;
}

static void *run_keeper(void *unused)
{
    const char *trouble;
    int fd;

    do {
        fd = open(file_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
        trouble = claim_file(fd);
        if (trouble == NULL)
            trouble = load(fd);
        if (trouble != NULL && fd >= 0)
            close(fd);
    } while (!take_outcome(trouble));
    for (;;)
        take_outcome(save(fd));
    return unused;
}

void route_memory_keep_in(const char *path)
{
    const struct timespec deadline = deadline_in(PATIENCE_MILLISECONDS);
    struct failure failure;

    if (file_path != NULL)
        return;
    file_path = g_strdup(path);
    if (!thread_start(run_keeper, NULL, &failure)) {
        log_warning("cannot keep milter.route_memory: %s", failure.text);
        return;
    }
    pthread_mutex_lock(&lock);
    while (!tried && pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&lock);
}

void route_memory_flush(void)
{
    const struct timespec deadline = deadline_in(PATIENCE_MILLISECONDS);

    pthread_mutex_lock(&lock);
    while (ring.saved != ring.added && !failing &&
           pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&lock);
}
