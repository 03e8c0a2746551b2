#include "trainer/archive/preview.h"

#include <string.h>

#include "trainer/archive/gmail.h"

enum {
    ADDRESS_LIMIT = 32, /* of one header */
    SENT_MESSAGES_MIN = 3,
    SENT_PERCENT_MIN = 90,
};

struct folder {
    size_t offered;
    size_t messages;
    size_t drafts;
    GHashTable *senders; /* of messages to other people, each to its count */
};

struct preview {
    GHashTable *folders;    /* name to struct folder */
    GHashTable *recipients; /* of the inbox's mail, each to its count */
    struct gmail_census *census;
};

static GHashTable *counts_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static size_t count_of(GHashTable *counts, const char *address)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(counts, address));
}

static void count(GHashTable *counts, const char *address)
{
    g_hash_table_insert(counts, g_strdup(address), GSIZE_TO_POINTER(count_of(counts, address) + 1));
}

static void folder_free(void *folder)
{
    g_hash_table_unref(((struct folder *)folder)->senders);
    g_free(folder);
}

struct preview *preview_new(void)
{
    struct preview *preview = g_new(struct preview, 1);

    preview->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, folder_free);
    preview->recipients = counts_new();
    preview->census = gmail_census_new();
    return preview;
}

static struct folder *folder_of(struct preview *preview, const char *name)
{
    struct folder *folder = g_hash_table_lookup(preview->folders, name);

    if (folder == NULL) {
        folder = g_new0(struct folder, 1);
        folder->senders = counts_new();
        g_hash_table_insert(preview->folders, g_strdup(name), folder);
    }
    return folder;
}

bool preview_wants(struct preview *preview, const char *folder, bool mixed)
{
    size_t number = folder_of(preview, folder)->offered++;

    return number < (mixed ? PREVIEW_FIRST_MIXED : PREVIEW_FIRST) || number % PREVIEW_STRIDE == 0;
}

/* Adds each word with an @ in it, once, in lower case. */
static void add_addresses(GPtrArray *addresses, const char *header)
{
    static const char breaks[] = " \t<>(),;:\"'";

    for (size_t length, found = 0; *header != '\0' && found < ADDRESS_LIMIT; header += length) {
        header += strspn(header, breaks);
        length = strcspn(header, breaks);
        if (memchr(header, '@', length) == NULL)
            continue;

        char *address = g_ascii_strdown(header, (gssize)length);

        found++;
        if (g_ptr_array_find_with_equal_func(addresses, address, g_str_equal, NULL))
            g_free(address);
        else
            g_ptr_array_add(addresses, address);
    }
}

void preview_add(struct preview *preview, const struct previewed_mail *mail)
{
    struct folder *folder = folder_of(preview, mail->folder);
    g_autoptr(GPtrArray) senders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) recipients = g_ptr_array_new_with_free_func(g_free);

    add_addresses(recipients, mail->to);
    add_addresses(recipients, mail->cc);
    if (mail->in_inbox) {
        for (guint i = 0; i < recipients->len; i++)
            count(preview->recipients, recipients->pdata[i]);
        return;
    }
    folder->messages++;
    folder->drafts += mail->draft;
    add_addresses(senders, mail->from);
    if (senders->len == 0 || recipients->len == 0)
        return;

    const char *sender = senders->pdata[senders->len - 1]; /* a name may look like an address */

    /* A desk's web form comes from the desk's own address, and goes to it. */
    if (!g_ptr_array_find_with_equal_func(recipients, sender, g_str_equal, NULL))
        count(folder->senders, sender);
}

void preview_add_labels(struct preview *preview, const GPtrArray *labels)
{
    gmail_census_add(preview->census, labels);
}

static size_t greatest(GHashTable *counts)
{
    GHashTableIter each;
    void *value;
    size_t most = 0;

    for (g_hash_table_iter_init(&each, counts); g_hash_table_iter_next(&each, NULL, &value);)
        most = MAX(most, GPOINTER_TO_SIZE(value));
    return most;
}

/* An owner may have several addresses: all that get over half as much mail as the commonest. */
static bool holds_sent_mail(const struct preview *preview, const struct folder *folder, size_t most)
{
    GHashTableIter senders;
    void *sender;
    void *messages;
    size_t sent = 0;

    for (g_hash_table_iter_init(&senders, folder->senders);
         g_hash_table_iter_next(&senders, &sender, &messages);) {
        if (2 * count_of(preview->recipients, sender) > most)
            sent += GPOINTER_TO_SIZE(messages);
    }
    return sent >= SENT_MESSAGES_MIN && 100 * sent >= SENT_PERCENT_MIN * folder->messages;
}

GHashTable *preview_finish(struct preview **preview)
{
    GHashTable *non_topics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t most = greatest((*preview)->recipients);
    GHashTableIter folders;
    void *name;
    void *value;

    for (g_hash_table_iter_init(&folders, (*preview)->folders);
         g_hash_table_iter_next(&folders, &name, &value);) {
        const struct folder *folder = value;

        if (2 * folder->drafts > folder->messages)
            g_hash_table_insert(non_topics, g_strdup(name), "its mail is flagged as drafts");
        else if (holds_sent_mail(*preview, folder, most))
            g_hash_table_insert(non_topics, g_strdup(name),
                                "sent mail, written by the inbox's owner to other people");
    }
    gmail_census_finish(&(*preview)->census, non_topics);
    g_hash_table_unref((*preview)->folders);
    g_hash_table_unref((*preview)->recipients);
    g_clear_pointer(preview, g_free);
    return non_topics;
}
