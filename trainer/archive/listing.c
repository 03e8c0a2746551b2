#include "trainer/archive/listing.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "trainer/base/links.h"

enum {
    DELIVERY_SECONDS = 5, /* from receiving a message to naming its file */
    MARK_BYTES = 512,
};

/* A cur/ and its new/ together. The sums are of hashes. */
struct maildir {
    uint64_t key;
    uint64_t names;
    uint64_t times;
};

struct listing {
    GArray *earlier; /* sorted */
    GArray *keys;
    GHashTable *maildirs;
    struct maildir *maildir; /* the latest */
    struct listing_counts counts;
};

static int compare_keys(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

struct listing *listing_new(const void *earlier, size_t size)
{
    struct listing listing = {
        .earlier = g_array_new(false, false, sizeof(uint64_t)),
        .keys = g_array_new(false, false, sizeof(uint64_t)),
        .maildirs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };

    g_array_append_vals(listing.earlier, earlier, (guint)(size / sizeof(uint64_t)));
    g_array_sort(listing.earlier, compare_keys);
    return g_memdup2(&listing, sizeof(listing));
}

static bool is_known(const struct listing *listing, uint64_t key)
{
    return g_array_binary_search(listing->earlier, &key, compare_keys, NULL);
}

/* Returns whether the earlier listing had it. */
static bool add_key(struct listing *listing, uint64_t key)
{
    g_array_append_val(listing->keys, key);
    return is_known(listing, key);
}

static uint64_t hash_state(int folder, const char *name, uint64_t seed)
{
    struct stat status = {0};

    fstatat(folder, name, &status, AT_EMPTY_PATH);

    const int64_t state[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};

    return XXH3_64bits_withSeed(state, sizeof(state), seed);
}

void listing_add_folder(struct listing *listing, const struct place *place, const char *path,
                        int folder)
{
    if (!place_holds_maildir_messages(place))
        return;

    uint64_t key = XXH3_64bits(path, strlen(path) - strlen("cur"));

    listing->maildir = g_hash_table_lookup(listing->maildirs, &key);
    if (listing->maildir == NULL) {
        listing->maildir = g_memdup2(&(struct maildir){.key = key}, sizeof(struct maildir));
        g_hash_table_add(listing->maildirs, listing->maildir);
    }
    listing->maildir->times += hash_state(folder, "", place->kind);
}

/* An IMAP server names a message that it moves after the time now, and keeps its file's time. */
static bool was_moved(int folder, const char *name)
{
    struct stat status;

    return fstatat(folder, name, &status, 0) == 0 &&
           g_ascii_strtoll(name, NULL, 10) > status.st_mtime + DELIVERY_SECONDS;
}

/* Sieve puts its mark first. Times cannot tell a message that is dragged back at once. */
static bool was_filed(int folder, const char *name)
{
    static const char mark[] = "-Filed:";
    char front[MARK_BYTES];
    int fd = openat(folder, name, OPEN_WITHOUT_WAITING | O_NOFOLLOW);

    if (fd < 0)
        return false;

    ssize_t length = read(fd, front, sizeof(front));

    close(fd);
    return length > 0 && memmem(front, (size_t)length, mark, strlen(mark)) != NULL;
}

static void add_message(struct listing *listing, const struct place *place, int folder,
                        const char *name)
{
    struct maildir *maildir = listing->maildir;

    maildir->names += XXH3_64bits_withSeed(name, strlen(name), place->kind);
    listing->counts.in_topic += !place->inbox;
    if (!add_key(listing, XXH3_64bits_withSeed(name, strcspn(name, ":"), maildir->key)) &&
        listing->counts.filed == 0)
        listing->counts.filed = (place->kind == PLACE_CUR && !place->inbox) ||
                                was_moved(folder, name) ||
                                (place->inbox && was_filed(folder, name));
}

static bool is_in_inbox(const struct place *place, const char *name)
{
    struct place mailbox;

    if (!place->branches || *name == '\0')
        return place->inbox;
    place_enter_mailbox(place, name, MAILBOX_FOUND, &mailbox);

    bool inbox = mailbox.inbox;

    place_clear(&mailbox);
    return inbox;
}

/* An inbox that is one file changes with each arrival. A move shows in the other folder. */
void listing_add_file(struct listing *listing, const struct place *place, const char *path,
                      int folder, const char *name)
{
    if (place_holds_maildir_messages(place)) {
        add_message(listing, place, folder, name);
    } else if (!is_in_inbox(place, name)) {
        listing->counts.in_topic++;
        listing->counts.filed +=
            !add_key(listing, hash_state(folder, name, XXH3_64bits(path, strlen(path))));
    }
}

/* If a folder was changed and yet holds the same names, a message has come and been taken away. */
static void add_maildir(void *key, void *value G_GNUC_UNUSED, void *context)
{
    const struct maildir *maildir = key;
    struct listing *listing = context;
    bool same_names = add_key(listing, maildir->key + maildir->names);
    bool untouched = add_key(listing, maildir->key + maildir->names + maildir->times);

    listing->counts.filed += same_names && !untouched;
}

/* A name that is in both new/ and cur/ must not make up for one that has gone. */
static void count_files(struct listing *listing)
{
    g_array_sort(listing->keys, compare_keys);

    const uint64_t *keys = (const uint64_t *)listing->keys->data;

    for (size_t i = 0; i < listing->keys->len; i++) {
        if (i == 0 || keys[i] != keys[i - 1]) {
            listing->counts.files++;
            listing->counts.known += is_known(listing, keys[i]);
        }
    }
}

GArray *listing_finish(struct listing **listing, struct listing_counts *counts_r)
{
    GArray *keys = (*listing)->keys;

    count_files(*listing);
    g_hash_table_foreach((*listing)->maildirs, add_maildir, *listing);
    *counts_r = (*listing)->counts;
    g_hash_table_unref((*listing)->maildirs);
    g_array_unref((*listing)->earlier);
    g_clear_pointer(listing, g_free);
    return keys;
}
