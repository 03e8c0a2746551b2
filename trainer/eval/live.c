#include "trainer/eval/live.h"

#include <math.h>
#include <string.h>

#include "trainer/base/safe_text.h"
#include "trainer/corpus/builder.h"

enum {
    DAY = 24 * 60 * 60,
    WEEK = 7 * DAY,
    EPOCH_AFTER_MONDAY = 3 * DAY,
};

static int by_category_and_week(const void *left, const void *right, void *unused)
{
    const struct live_cell *a = left;
    const struct live_cell *b = right;
    int order = strcmp(a->category, b->category);

    (void)unused;
    return order != 0 ? order : a->week - b->week;
}

struct live *live_new(unsigned days)
{
    struct live *live = g_new0(struct live, 1);

    live->now = g_get_real_time() / G_USEC_PER_SEC;
    live->since = days > 0 ? live->now - (int64_t)days * DAY : 0;
    live->cells = g_tree_new_full(by_category_and_week, NULL, g_free, NULL);
    return live;
}

void live_free(struct live **live)
{
    if (*live == NULL)
        return;
    g_tree_unref((*live)->cells);
    g_clear_pointer(live, g_free);
}

static void add_counts(size_t sums[LIVE_COUNTS], const size_t counts[LIVE_COUNTS])
{
    for (int i = 0; i < LIVE_COUNTS; i++)
        sums[i] += counts[i];
}

void live_add_cell(struct live *live, const struct live_cell *cell)
{
    struct live_cell ended = *cell;

    ended.category[CATEGORY_NAME_LIMIT] = '\0';

    GTreeNode *node = g_tree_lookup_node(live->cells, &ended);

    if (node != NULL)
        add_counts(((struct live_cell *)g_tree_node_key(node))->counts, cell->counts);
    else
        g_tree_insert(live->cells, g_memdup2(&ended, sizeof(ended)), NULL);
}

void live_add_all(struct live *live, const struct live *other)
{
    for (GTreeNode *node = g_tree_node_first(other->cells); node; node = g_tree_node_next(node))
        live_add_cell(live, g_tree_node_key(node));
}

static enum live_count fate_of(const struct mail *mail)
{
    bool in_inbox = mail->category_count == 0;

    if (mail->by_thread)
        return LIVE_BY_THREAD;
    if (mail->stored_category[0] == '\0')
        return LIVE_UNTAGGED;
    if (strcmp(mail->stored_category, UNSURE_NAME) == 0)
        return in_inbox ? LIVE_UNSURE_LEFT : LIVE_UNSURE_FILED;
    if (in_inbox)
        return mail->auto_filed ? LIVE_MOVED_BACK : LIVE_NOT_FILED;
    for (size_t i = 0; i < mail->category_count; i++) {
        if (strcmp(mail->categories[i], mail->stored_category) == 0)
            return LIVE_IN_PLACE;
    }
    return LIVE_MOVED;
}

bool live_add_mail(void *context, const struct mail *mail, struct failure *failure)
{
    struct live *live = context;
    int64_t date = corpus_mail_date(mail);
    enum live_count fate = fate_of(mail);
    bool tagged = fate < LIVE_UNSURE_FILED;
    struct live_cell cell = {0};

    (void)failure;
    if (date > live->now + DAY)
        date = 0;
    if (date < live->since)
        return true;
    if (tagged || fate == LIVE_UNSURE_FILED)
        g_strlcpy(cell.category, tagged ? mail->stored_category : mail->categories[0],
                  sizeof(cell.category));
    if (fate != LIVE_UNTAGGED)
        cell.week = (uint16_t)((date + EPOCH_AFTER_MONDAY) / WEEK);
    cell.counts[fate] = 1;
    cell.counts[LIVE_TAGGED] = tagged;
    cell.counts[LIVE_FILED] = tagged && mail->auto_filed;
    cell.counts[LIVE_UNREAD] = fate == LIVE_IN_PLACE && mail->unread;
    live_add_cell(live, &cell);
    return true;
}

/* Renaming a folder moves all of its mail, and corrects no tag. */
void live_end_mail(struct live *live, const struct tally *tally)
{
    struct live_cell unreadable = {.counts[LIVE_UNREADABLE] = g_tree_nnodes(tally->unreadable)};

    for (GTreeNode *node = g_tree_node_first(live->cells); node; node = g_tree_node_next(node)) {
        struct live_cell *cell = g_tree_node_key(node);

        if (g_tree_lookup(tally->rows, cell->category) == NULL) {
            cell->counts[LIVE_FOLDER_GONE] += cell->counts[LIVE_MOVED];
            cell->counts[LIVE_MOVED] = 0;
        }
    }
    live_add_cell(live, &unreadable);
}

struct live_row live_total(const struct live *live)
{
    struct live_row total = {0};

    for (GTreeNode *node = g_tree_node_first(live->cells); node; node = g_tree_node_next(node))
        add_counts(total.counts, ((const struct live_cell *)g_tree_node_key(node))->counts);
    return total;
}

static void row_clear(void *row)
{
    g_free(((struct live_row *)row)->name);
}

static int by_name(const void *left, const void *right, void *unused)
{
    (void)unused;
    return strcmp(left, right);
}

/* One row for each name, in byte order. Cells that `name_of` gives NULL are left out. */
static GArray *sum_by_name(const struct live *live, char *(*name_of)(const struct live_cell *))
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct live_row));
    g_autoptr(GTree) named = g_tree_new_full(by_name, NULL, NULL, g_free);

    for (GTreeNode *node = g_tree_node_first(live->cells); node; node = g_tree_node_next(node)) {
        const struct live_cell *cell = g_tree_node_key(node);
        g_autofree char *name = name_of(cell);

        if (name == NULL)
            continue;

        struct live_row *row = g_tree_lookup(named, name);

        if (row == NULL) {
            row = g_new(struct live_row, 1);
            *row = (struct live_row){.name = g_steal_pointer(&name), .week = cell->week};
            g_tree_insert(named, row->name, row);
        }
        add_counts(row->counts, cell->counts);
    }
    for (GTreeNode *node = g_tree_node_first(named); node; node = g_tree_node_next(node))
        g_array_append_vals(rows, g_tree_node_value(node), 1);
    g_array_set_clear_func(rows, row_clear);
    return rows;
}

static char *category_of(const struct live_cell *cell)
{
    return cell->category[0] != '\0' ? safe_text(cell->category) : NULL;
}

static char *monday_of(const struct live_cell *cell)
{
    g_autoptr(GDateTime) monday =
        g_date_time_new_from_unix_utc((int64_t)cell->week * WEEK - EPOCH_AFTER_MONDAY);

    return cell->week > 0 ? g_date_time_format(monday, "%F") : NULL;
}

GArray *live_by_category(const struct live *live)
{
    GArray *rows = sum_by_name(live, category_of);

    g_array_sort(rows, live_worst_first);
    return rows;
}

GArray *live_by_week(const struct live *live)
{
    return sum_by_name(live, monday_of);
}

size_t live_judged(const struct live_row *row)
{
    return row->counts[LIVE_IN_PLACE] + row->counts[LIVE_MOVED] + row->counts[LIVE_MOVED_BACK];
}

double live_precision(const struct live_row *row)
{
    return (double)row->counts[LIVE_IN_PLACE] / (double)MAX(live_judged(row), 1);
}

bool live_is_advisory(const struct live_row *row)
{
    return row->counts[LIVE_TAGGED] > 0 && row->counts[LIVE_FILED] == 0;
}

int live_worst_first(const void *left, const void *right)
{
    double a = live_judged(left) > 0 ? live_precision(left) : INFINITY;
    double b = live_judged(right) > 0 ? live_precision(right) : INFINITY;

    return (a > b) - (a < b);
}
