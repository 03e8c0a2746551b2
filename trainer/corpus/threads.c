#include "trainer/corpus/threads.h"

#include <glib.h>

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

uint32_t threads_add(struct threads *threads, struct context_span context, uint64_t digest)
{
    struct node node = {digest, threads->nodes->len};
    bool has_references = false;

    mention(threads, digest);
    for (const struct context_key *key = context.keys; key < context.keys + context.count; key++) {
        has_references |= key->kind == CONTEXT_REFERENCE;
        if (key->kind == CONTEXT_MESSAGE_ID || key->kind == CONTEXT_REFERENCE ||
            (key->kind == CONTEXT_SUBJECT && !has_references))
            mention(threads, key->key);
    }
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
