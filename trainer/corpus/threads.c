#include "trainer/corpus/threads.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

/* Messages that mention the same key are in one thread. */
struct mention {
    uint64_t key;
    uint32_t message;
};

/* A union-find forest, in which a root has the least digest of its tree. */
struct node {
    uint64_t digest;
    uint32_t parent;
};

struct threads {
    GArray *nodes;
    GArray *mentions;
};

static const char *const reply_marks[] = {"re",   "fw",   "fwd",  "aw",   "wg",   "sv",
                                          "回复", "回覆", "答复", "转发", "返信", NULL};

struct threads *threads_new(void)
{
    struct threads *threads = g_new(struct threads, 1);

    threads->nodes = g_array_new(false, false, sizeof(struct node));
    threads->mentions = g_array_new(false, false, sizeof(struct mention));
    return threads;
}

static void mention(struct threads *threads, uint64_t key)
{
    g_array_append_val(threads->mentions, ((struct mention){key, threads->nodes->len}));
}

/* Mentions each <identifier> in a header. Returns whether there was any. */
static bool mention_identifiers(struct threads *threads, const char *header)
{
    size_t before = threads->mentions->len;

    while ((header = strchr(header, '<')) != NULL) {
        size_t length = strcspn(++header, "<>");

        if (length > 0 && header[length] == '>')
            mention(threads, XXH3_64bits(header, length));
    }
    return threads->mentions->len > before;
}

static bool is_spelt(const struct words *words, size_t index, const char *spelling)
{
    const struct word *word = &words->list[index];

    return word->length == strlen(spelling) &&
           memcmp(words->text + word->offset, spelling, word->length) == 0;
}

static bool is_reply_mark(const struct words *words, size_t index)
{
    if (index + 1 >= words->count || !is_spelt(words, index + 1, ":"))
        return false;
    for (const char *const *mark = reply_marks; *mark != NULL; mark++) {
        if (is_spelt(words, index, *mark))
            return true;
    }
    return false;
}

static void mention_subject(struct threads *threads, const struct words *words)
{
    size_t at = 0;
    uint64_t key = 0;

    while (is_reply_mark(words, at))
        at += 2;
    for (; at < words->count && words->list[at].zone == ZONE_SUBJECT; at++) {
        if (words->list[at].kind != WORD_MARK)
            key = XXH3_64bits_withSeed(&words->list[at].hash, sizeof(uint64_t), key);
    }
    if (key != 0)
        mention(threads, key);
}

uint32_t threads_add(struct threads *threads, const struct mail *mail, const struct words *words,
                     uint64_t digest)
{
    struct node node = {digest, threads->nodes->len};

    mention(threads, digest);
    mention_identifiers(threads, mail->message_id);
    if (!mention_identifiers(threads, mail->references))
        mention_subject(threads, words);
    g_array_append_val(threads->nodes, node);
    return node.parent;
}

static struct node *find_root(struct threads *threads, uint32_t message)
{
    struct node *nodes = &g_array_index(threads->nodes, struct node, 0);

    while (nodes[message].parent != message)
        message = nodes[message].parent = nodes[nodes[message].parent].parent;
    return &nodes[message];
}

static int by_key(const void *left, const void *right)
{
    const struct mention *a = left;
    const struct mention *b = right;

    return (a->key > b->key) - (a->key < b->key);
}

void threads_join(struct threads *threads)
{
    g_autoptr(GArray) mentions = g_steal_pointer(&threads->mentions);

    g_array_sort(mentions, by_key);
    for (size_t i = 1; i < mentions->len; i++) {
        const struct mention *pair = &g_array_index(mentions, struct mention, i - 1);

        if (pair[0].key != pair[1].key)
            continue;

        struct node *a = find_root(threads, pair[0].message);
        struct node *b = find_root(threads, pair[1].message);

        if (a->digest < b->digest)
            b->parent = a->parent;
        else
            a->parent = b->parent;
    }
}

uint64_t threads_name(struct threads *threads, uint32_t message)
{
    return find_root(threads, message)->digest;
}

void threads_free(struct threads **threads)
{
    if (*threads == NULL)
        return;
    g_array_unref((*threads)->nodes);
    g_clear_pointer(&(*threads)->mentions, g_array_unref);
    g_clear_pointer(threads, g_free);
}
