#include "trainer/retrain/survey.h"

#include "trainer/retrain/child.h"

struct counting {
    struct readers *readers;
    struct live *live;
};

static bool count_mail(void *context, FILE *parent, struct failure *failure)
{
    const struct counting *counting = context;
    const struct account nobody = account_nobody();
    struct tally *tally = tally_new();
    bool ok = (!readers_are_owners(counting->readers) || child_become(&nobody, failure)) &&
              readers_run(counting->readers, live_add_mail, counting->live, tally, failure);

    live_end_mail(counting->live, tally);
    for (GTreeNode *node = g_tree_node_first(counting->live->cells); ok && node;
         node = g_tree_node_next(node))
        child_send(parent, g_tree_node_key(node), sizeof(struct live_cell));
    tally_free(&tally);
    return ok;
}

static bool collect(struct counting *counting, unsigned time_limit, struct failure *failure)
{
    struct live_cell cell;
    struct child child;

    if (!child_start(&child, count_mail, counting, time_limit, failure))
        return false;
    while (child_receive_struct(&child, &cell, sizeof(cell)))
        live_add_cell(counting->live, &cell);
    return child_finish(&child, failure);
}

bool survey(const struct config *config, const struct model_entry *entry, enum occasion occasion,
            struct live *live, struct failure *failure)
{
    struct config reading = *config;
    struct model_entry sorted = *entry;

    reading.training.inbox = INBOX_LEFT;
    reading.text.limit = TEXT_LIMIT_MIN; /* only headers matter */
    sorted.unsorted.count = 0;

    struct counting counting = {readers_new(&reading, &sorted, occasion, failure), live};
    bool ok = counting.readers != NULL && readers_start(counting.readers, failure) &&
              collect(&counting, config->training.time_limit, failure);

    readers_free(&counting.readers);
    return ok;
}
