#include "trainer/retrain/readers.h"

#include <errno.h>
#include <unistd.h>

#include "config/path.h"
#include "trainer/base/links.h"
#include "trainer/retrain/relay.h"

enum {
    KEYS_AT_ONCE = 1 << 16,
    KEYS_SIZE_LIMIT = 128 << 20,
};

struct mail_owner {
    const struct readers *readers;
    GArray *archives;       /* of strings, ending with NULL */
    GArray *unsorted;       /* likewise */
    struct account account; /* whose they were found to be */
    struct child child;     /* never started for a reader that runs in this process */
};

struct readers {
    const struct config *config;
    const char *user;
    enum occasion occasion;
    bool as_owners;
    GBytes *earlier; /* while listing */
    size_t count;
    struct mail_owner list[];
};

bool account_of_archive(const char *archive, const char *user, struct account *account_r,
                        struct failure *failure)
{
    struct path_end end;

    if (user != NULL)
        return account_find(user, account_r) ||
               fail(failure, EX_NOUSER, "there is no user \"%s\" to read %s", user, archive);
    if (!path_walk(path_of_archive(archive), &end, failure))
        return false;
    *account_r = account_of_file(&end.status);
    path_end_clear(&end);
    return true;
}

bool account_of_reader(const char *archive, const char *user, struct account *account_r,
                       struct failure *failure)
{
    if (!account_of_archive(archive, user, account_r, failure))
        return false;
    if (account_r->uid == 0)
        *account_r = account_nobody();
    return true;
}

/* Whoever owns the folder above may have put something else there since root looked. */
static int open_archive(const void *context, const char *path, const char **problem_r)
{
    const struct mail_owner *reader = context;
    const struct readers *readers = reader->readers;
    int fd =
        readers->as_owners ? link_open_trusted(AT_FDCWD, path) : open(path, OPEN_WITHOUT_WAITING);
    struct stat status;

    if (fd < 0) {
        *problem_r = errno == EXDEV ? "it is a link to another user's files" : NULL;
        return -1;
    }
    if (fstat(fd, &status) != 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
        *problem_r = "it is neither a folder nor a regular file";
    else if (readers->as_owners && readers->user == NULL && status.st_uid != reader->account.uid)
        *problem_r = "its owner has changed";
    else
        return fd;
    close(fd);
    return -1;
}

/* `request` needs only what becomes of the mail. Unsorted mail can only arrive, so is not listed.
 */
static bool read_here(const struct mail_owner *reader, struct archive_request request,
                      struct failure *failure)
{
    const struct readers *readers = reader->readers;

    request.text = &readers->config->text;
    request.categories = &readers->config->categories;
    request.inbox = readers->config->training.inbox;
    request.for_training = true;
    request.headers = &readers->config->headers;
    if (readers->as_owners || readers->occasion == OCCASION_ALL) {
        request.open = open_archive;
        request.open_context = reader;
    }
    return (reader->archives->len == 0 ||
            archive_read_labelled((const char *const *)reader->archives->data, &request,
                                  failure)) &&
           (reader->unsorted->len == 0 || request.listing != NULL ||
            archive_read_unsorted((const char *const *)reader->unsorted->data, &request, failure));
}

/* It has no business with the model folder, or with the other readers' mail. */
static bool become_reader(const struct mail_owner *reader, FILE *parent, struct account *account_r,
                          struct failure *failure)
{
    *account_r = reader->account.uid != 0 ? reader->account : account_nobody();
    child_close_files(parent);
    return child_become(account_r, failure);
}

static bool read_as_owner(void *context, FILE *parent, struct failure *failure)
{
    struct archive_request request = {.sink = relay_send, .sink_context = parent};
    struct account account;
    struct failure cause;

    if (!become_reader(context, parent, &account, failure))
        return false;
    request.tally = tally_new();

    bool ok = read_here(context, request, &cause);
    g_autofree char *user = account_label(&account);

    relay_send_tally(parent, request.tally);
    if (!ok && cause.status == EX_NOPERM)
        fail(failure, EX_NOPERM, "%s (read as user %s)", cause.text, user);
    else if (!ok)
        *failure = cause;
    tally_free(&request.tally);
    return ok;
}

/* NULL on failure. */
static GArray *list_here(const struct mail_owner *reader, struct listing_counts *counts_r,
                         struct failure *failure)
{
    size_t size;
    const void *earlier = g_bytes_get_data(reader->readers->earlier, &size);
    struct archive_request request = {.tally = tally_new(), .listing = listing_new(earlier, size)};
    bool ok = read_here(reader, request, failure);
    g_autoptr(GArray) keys = listing_finish(&request.listing, counts_r);

    tally_free(&request.tally);
    return ok ? g_steal_pointer(&keys) : NULL;
}

static bool list_as_owner(void *context, FILE *parent, struct failure *failure)
{
    struct listing_counts counts;
    struct account account;
    g_autoptr(GArray) keys = become_reader(context, parent, &account, failure)
                                 ? list_here(context, &counts, failure)
                                 : NULL;

    if (keys == NULL)
        return false;
    child_send(parent, &counts, sizeof(counts));
    for (size_t i = 0; i < keys->len; i += KEYS_AT_ONCE)
        child_send(parent, &g_array_index(keys, uint64_t, i),
                   MIN(keys->len - i, KEYS_AT_ONCE) * sizeof(uint64_t));
    return true;
}

static bool list_one(struct mail_owner *reader, unsigned time_limit, GByteArray *keys,
                     struct listing_counts *counts_r, struct failure *failure)
{
    struct child child;

    if (!reader->readers->as_owners) {
        g_autoptr(GArray) own = list_here(reader, counts_r, failure);

        if (own != NULL)
            g_byte_array_append(keys, (guint8 *)own->data, own->len * sizeof(uint64_t));
        return own != NULL;
    }
    if (!child_start(&child, list_as_owner, reader, time_limit, failure))
        return false;
    child_receive_struct(&child, counts_r, sizeof(*counts_r));
    for (GBytes *item; keys->len < KEYS_SIZE_LIMIT && (item = child_receive(&child)) != NULL;) {
        g_byte_array_append(keys, g_bytes_get_data(item, NULL), (guint)g_bytes_get_size(item));
        g_bytes_unref(item);
    }
    return child_finish(&child, failure);
}

bool readers_list(struct readers *readers, GBytes *earlier, unsigned time_limit, GByteArray *keys,
                  struct listing_counts *counts_r, struct failure *failure)
{
    *counts_r = (struct listing_counts){0};
    readers->earlier = earlier;
    for (size_t i = 0; i < readers->count; i++) {
        struct listing_counts counts = {0};

        if (!list_one(&readers->list[i], time_limit, keys, &counts, failure))
            return false;
        counts_r->files += counts.files;
        counts_r->known += counts.known;
        counts_r->filed += counts.filed;
        counts_r->in_topic += counts.in_topic;
    }
    return true;
}

static struct mail_owner *reader_for(struct readers *readers, const struct account *account)
{
    for (size_t i = 0; i < readers->count; i++) {
        if (readers->list[i].account.uid == account->uid)
            return &readers->list[i];
    }
    readers->list[readers->count] = (struct mail_owner){
        .readers = readers,
        .archives = g_array_new(true, false, sizeof(const char *)),
        .unsorted = g_array_new(true, false, sizeof(const char *)),
        .account = *account,
    };
    return &readers->list[readers->count++];
}

struct readers *readers_new(const struct config *config, const struct model_entry *entry,
                            enum occasion occasion, struct failure *failure)
{
    size_t count = model_entry_source_count(entry);
    struct readers *readers = g_malloc0(sizeof(*readers) + count * sizeof(struct mail_owner));
    bool for_users = geteuid() == 0 && occasion != OCCASION_BY_HAND;

    readers->config = config;
    readers->user = entry->user;
    readers->occasion = occasion;
    for (size_t i = 0; i < count; i++) {
        const char *archive = model_entry_source(entry, i);
        struct account account = {0};

        if (for_users && !account_of_archive(archive, entry->user, &account, failure)) {
            readers_free(&readers);
            return NULL;
        }
        readers->as_owners |= for_users && (account.uid != 0 || occasion == OCCASION_ALL);

        struct mail_owner *reader = reader_for(readers, &account);

        g_array_append_val(i < entry->archives.count ? reader->archives : reader->unsorted,
                           archive);
    }
    return readers;
}

bool readers_are_owners(const struct readers *readers)
{
    return readers->as_owners;
}

uid_t readers_sole_owner(const struct readers *readers)
{
    return readers->count == 1 ? readers->list[0].account.uid : 0;
}

bool readers_start(struct readers *readers, struct failure *failure)
{
    for (size_t i = 0; readers->as_owners && i < readers->count; i++) {
        if (!child_start(&readers->list[i].child, read_as_owner, &readers->list[i], NO_TIME_LIMIT,
                         failure))
            return false;
    }
    return true;
}

bool readers_run(struct readers *readers, mail_sink *sink, void *context, struct tally *tally,
                 struct failure *failure)
{
    struct archive_request request = {.sink = sink, .sink_context = context, .tally = tally};

    for (struct mail_owner *reader = readers->list; reader < readers->list + readers->count;
         reader++) {
        if (!readers->as_owners ? !read_here(reader, request, failure)
                                : !relay_receive(&reader->child, &request, failure))
            return false;
    }
    return true;
}

void readers_free(struct readers **readers)
{
    if (*readers == NULL)
        return;
    for (size_t i = 0; i < (*readers)->count; i++) {
        child_abandon(&(*readers)->list[i].child);
        g_array_unref((*readers)->list[i].archives);
        g_array_unref((*readers)->list[i].unsorted);
    }
    g_clear_pointer(readers, g_free);
}
