#include "trainer/retrain/readers.h"

#include <unistd.h>

#include "config/path.h"
#include "trainer/base/links.h"
#include "trainer/retrain/relay.h"

enum {
    /* A user can stop the process that reads their mail, and the other models are waiting. */
    PATIENCE = 15 * 60
};

struct mail_owner {
    const struct config *config;
    GArray *archives; /* of strings, ending with NULL */
    GArray *unsorted; /* likewise */
    struct account account;
    struct child child; /* never started for a reader that runs in this process */
};

struct readers {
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

static bool read_here(const struct mail_owner *reader, struct archive_request wanted,
                      struct failure *failure)
{
    const struct archive_request request = {
        .text = &reader->config->text,
        .categories = &reader->config->categories,
        .inbox = reader->config->training.inbox,
        .headers = &reader->config->headers,
        .sink = wanted.sink,
        .sink_context = wanted.sink_context,
        .tally = wanted.tally,
    };

    return (reader->archives->len == 0 ||
            archive_read_labelled((const char *const *)reader->archives->data, &request,
                                  failure)) &&
           (reader->unsorted->len == 0 ||
            archive_read_unsorted((const char *const *)reader->unsorted->data, &request, failure));
}

static bool read_as_owner(void *context, FILE *parent, struct failure *failure)
{
    const struct mail_owner *reader = context;
    struct archive_request request = {.sink = relay_send, .sink_context = parent};
    g_autofree char *user = account_label(&reader->account);
    struct failure cause;

    /* It has no business with the model folder, or with the other readers' mail. */
    close_range(STDERR_FILENO + 1, (unsigned)fileno(parent) - 1, 0);
    closefrom(fileno(parent) + 1);
    if (!account_become(&reader->account, failure))
        return false;
    request.tally = tally_new();

    bool ok = read_here(reader, request, &cause);

    if (ok)
        relay_send_tally(parent, request.tally);
    else if (cause.status == EX_NOPERM)
        fail(failure, EX_NOPERM, "%s (read as user %s)", cause.text, user);
    else
        *failure = cause;
    tally_free(&request.tally);
    return ok;
}

static struct mail_owner *reader_for(struct readers *readers, const struct config *config,
                                     const struct account *account)
{
    for (size_t i = 0; i < readers->count; i++) {
        if (readers->list[i].account.uid == account->uid)
            return &readers->list[i];
    }
    readers->list[readers->count] = (struct mail_owner){
        .config = config,
        .archives = g_array_new(true, false, sizeof(const char *)),
        .unsorted = g_array_new(true, false, sizeof(const char *)),
        .account = *account,
    };
    return &readers->list[readers->count++];
}

struct readers *readers_new(const struct config *config, const struct model_entry *entry,
                            bool as_owners, struct failure *failure)
{
    size_t count = model_entry_source_count(entry);
    struct readers *readers = g_malloc0(sizeof(*readers) + count * sizeof(struct mail_owner));
    bool ok = true;

    for (size_t i = 0; ok && i < count; i++) {
        const char *archive = model_entry_source(entry, i);
        struct account account = {0};

        ok = !as_owners || account_of_reader(archive, entry->user, &account, failure);

        struct mail_owner *reader = reader_for(readers, config, &account);

        g_array_append_val(i < entry->archives.count ? reader->archives : reader->unsorted,
                           archive);
    }
    for (size_t i = 0; ok && as_owners && i < readers->count; i++)
        ok = child_start(&readers->list[i].child, read_as_owner, &readers->list[i], PATIENCE,
                         failure);
    if (!ok)
        readers_free(&readers);
    return readers;
}

bool readers_run(struct readers *readers, mail_sink *sink, void *context, struct tally *tally,
                 struct failure *failure)
{
    struct archive_request request = {.sink = sink, .sink_context = context, .tally = tally};

    for (struct mail_owner *reader = readers->list; reader < readers->list + readers->count;
         reader++) {
        if (reader->child.pid == 0 ? !read_here(reader, request, failure)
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
