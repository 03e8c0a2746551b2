#include "trainer/retrain/stamp.h"

#include <string.h>
#include <time.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "config/mail_settings.h"
#include "trainer/base/folder.h"
#include "trainer/base/links.h"

enum {
    STAMP_LIMIT = 160 << 20,
    DAY_BEGINS = 3 * 60 * 60, /* local time; the first run after it trains every model */
    /* A run lasts as long as its slowest model, and the next is due in a quarter of an hour. */
    SLOW_SECONDS = 5 * 60,
};

/* The listing's keys follow it. */
struct stamp_header {
    uint64_t digest;
    uint64_t files;
    uint64_t slow; /* so it waits for the night, whatever becomes of its mail */
};

static void mix(uint64_t *digest, const void *bytes, size_t size)
{
    *digest = XXH3_64bits_withSeed(bytes, size, *digest);
}

static void mix_text(uint64_t *digest, const char *text)
{
    text = text != NULL ? text : "";
    mix(digest, text, strlen(text) + 1);
}

static void mix_list(uint64_t *digest, const struct string_list *list)
{
    mix(digest, &list->count, sizeof(list->count));
    for (size_t i = 0; i < list->count; i++)
        mix_text(digest, list->items[i]);
}

static void mix_map(uint64_t *digest, const struct string_map *map)
{
    for (size_t i = 0; i < map->count; i++) {
        mix_text(digest, map->pairs[i].name);
        mix_text(digest, map->pairs[i].value);
    }
}

static void mix_section(uint64_t *digest, const struct config_key *keys, const void *settings)
{
    for (const struct config_key *key = keys; key->name != NULL; key++) {
        const void *field = (const char *)settings + key->offset;

        if (key->type == KEY_STRING || key->type == KEY_PATH)
            mix_text(digest, *(const char *const *)field);
        else if (key->type == KEY_LIST)
            mix_list(digest, field);
        else if (key->type == KEY_MAP)
            mix_map(digest, field);
        else
            mix(digest, field, key->size);
    }
}

static void mix_settings(uint64_t *digest, const struct config *config,
                         const struct model_entry *entry)
{
    const double verdict[] = {config->verdict.method, config->verdict.min_confidence,
                              config->verdict.precision};

    mix_text(digest, MAILVANE_VERSION);
    mix(digest, verdict, sizeof(verdict));
    mix_section(digest, text_keys, &config->text);
    mix_section(digest, tag_keys, &config->headers);
    mix_section(digest, category_keys, &config->categories);
    mix_section(digest, training_keys, &config->training);
    mix_section(digest, fit_keys, &config->fit);
    mix_list(digest, &entry->archives);
    mix_list(digest, &entry->unsorted);
    mix_text(digest, entry->user);
    mix_text(digest, config->milter.user);
}

static uint64_t digest_of(const struct retraining *retraining, int folder)
{
    static const char *const names[] = {MODEL_CURRENT, MARK_PINNED, MARK_REFUSED};
    time_t shifted = time(NULL) - DAY_BEGINS;
    struct tm day;

    localtime_r(&shifted, &day);

    uint64_t digest = (uint64_t)day.tm_year << 16 | (uint64_t)day.tm_yday;

    mix_settings(&digest, retraining->config, retraining->entry);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct stat status = {0};

        fstatat(folder, names[i], &status, AT_SYMLINK_NOFOLLOW);
        mix(&digest, &status.st_ino, sizeof(status.st_ino));
        mix(&digest, &status.st_mtim, sizeof(status.st_mtim));
    }
    return digest;
}

/* The stored stamp, or NULL unless only the mail can have changed since. */
static GBytes *read_stamp(const struct retraining *retraining, struct stamp_header *header_r)
{
    g_autoptr(GBytes) bytes = NULL;
    struct failure unused;
    struct path_end end;
    bool holds = false;

    if (!path_walk(retraining->entry->model, &end, &unused))
        return NULL;
    if (end.missing[0] == '\0')
        bytes = folder_read_bytes(end.fd, STORE_STAMP, STAMP_LIMIT);
    if (bytes != NULL && g_bytes_get_size(bytes) >= sizeof(*header_r)) {
        memcpy(header_r, g_bytes_get_data(bytes, NULL), sizeof(*header_r));
        holds = header_r->digest == digest_of(retraining, end.fd);
    }
    path_end_clear(&end);
    return holds ? g_steal_pointer(&bytes) : NULL;
}

static unsigned slow_seconds(const struct config *config)
{
    unsigned limit = config->training.time_limit;

    return limit > 0 ? MIN(limit, SLOW_SECONDS) : SLOW_SECONDS;
}

void stamp_take(struct stamp *stamp_r, const struct retraining *retraining, struct readers *readers)
{
    struct stamp_header header = {0};
    g_autoptr(GBytes) stored = retraining->force ? NULL : read_stamp(retraining, &header);
    g_autoptr(GBytes) earlier =
        stored != NULL ? g_bytes_new_from_bytes(stored, sizeof(header),
                                                g_bytes_get_size(stored) - sizeof(header))
                       : g_bytes_new(NULL, 0);
    struct listing_counts counts;
    struct failure unused;

    *stamp_r = (struct stamp){.bytes = g_byte_array_new(), .started = g_get_monotonic_time()};
    if (stored != NULL && header.slow) {
        stamp_r->finding = STAMP_SAME;
        return;
    }
    g_byte_array_set_size(stamp_r->bytes, sizeof(header));
    stamp_r->listed = readers_list(readers, earlier, slow_seconds(retraining->config),
                                   stamp_r->bytes, &counts, &unused);

    bool unchanged = stored != NULL && counts.filed == 0 && counts.known == header.files;

    header = (struct stamp_header){header.digest, counts.files, false};
    memcpy(stamp_r->bytes->data, &header, sizeof(header));
    if (!stamp_r->listed)
        return;
    if (!unchanged)
        stamp_r->finding = counts.in_topic > 0 ? STAMP_CHANGED : STAMP_NO_TOPICS;
    else if (stamp_r->bytes->len == g_bytes_get_size(stored) &&
             memcmp(stamp_r->bytes->data, g_bytes_get_data(stored, NULL), stamp_r->bytes->len) == 0)
        stamp_r->finding = STAMP_SAME;
    else
        stamp_r->finding = STAMP_ARRIVALS;
}

void stamp_save(struct stamp *stamp, const struct retraining *retraining, struct store *store)
{
    int64_t seconds = (g_get_monotonic_time() - stamp->started) / G_USEC_PER_SEC;
    struct stamp_header header;
    struct failure unused;

    memcpy(&header, stamp->bytes->data, sizeof(header));
    header.slow = seconds >= slow_seconds(retraining->config);
    /* Otherwise the digest is the stored one, so that a day that has begun meanwhile is seen. */
    if (stamp->finding != STAMP_ARRIVALS)
        header.digest = digest_of(retraining, store->fd);
    memcpy(stamp->bytes->data, &header, sizeof(header));
    if (stamp->listed || header.slow)
        store_replace(store, STORE_STAMP, stamp->bytes->data, stamp->bytes->len, &unused);
}

void stamp_clear(struct stamp *stamp)
{
    g_clear_pointer(&stamp->bytes, g_byte_array_unref);
}
