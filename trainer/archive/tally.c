#include "trainer/archive/tally.h"

#include <string.h>

#include "trainer/base/safe_text.h"

enum {
    DESCRIPTION_LENGTH = 120
};

static int compare_names(const void *a, const void *b, void *context)
{
    (void)context;
    return strcmp(a, b);
}

static GTree *tree_new(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_names, NULL, g_free, free_value);
}

static void row_free(void *row)
{
    g_tree_unref(((struct tally_row *)row)->skipped);
    g_free(row);
}

struct tally *tally_new(void)
{
    struct tally *tally = g_new(struct tally, 1);

    *tally = (struct tally){tree_new(row_free), tree_new(g_free), tree_new(g_free), false, false};
    return tally;
}

void tally_free(struct tally **tally)
{
    if (*tally == NULL)
        return;
    g_tree_unref((*tally)->rows);
    g_tree_unref((*tally)->folders);
    g_tree_unref((*tally)->unreadable);
    g_clear_pointer(tally, g_free);
}

static struct tally_row *row_of(struct tally *tally, const char *category)
{
    struct tally_row *row = g_tree_lookup(tally->rows, category);

    if (row == NULL) {
        row = g_new0(struct tally_row, 1);
        row->skipped = tree_new(g_free);
        g_tree_insert(tally->rows, g_strdup(category), row);
    }
    return row;
}

void tally_add_skipped(struct tally *tally, const char *category, const char *reason, size_t count)
{
    struct tally_row *row = row_of(tally, category);
    size_t *total = g_tree_lookup(row->skipped, reason);

    if (total == NULL) {
        total = g_new0(size_t, 1);
        g_tree_insert(row->skipped, g_strdup(reason), total);
    }
    *total += count;
}

void tally_read(struct tally *tally, const char *category)
{
    row_of(tally, category)->read++;
}

void tally_read_mail(struct tally *tally, const struct mail *mail)
{
    if (mail->kind != MAIL_FILED)
        tally_read(tally, mail->kind == MAIL_LEFT ? TALLY_INBOX : TALLY_UNSORTED);
    for (size_t i = 0; i < mail->category_count; i++)
        tally_read(tally, mail->categories[i]);
}

void tally_skip(struct tally *tally, const char *category, const char *reason)
{
    tally_add_skipped(tally, category, reason, 1);
}

void tally_drop(struct tally *tally, const char *category, const char *reason, size_t count)
{
    struct tally_row *row;

    if (count == 0)
        return;
    row = row_of(tally, category);
    row->read -= MIN(count, row->read);
    tally_add_skipped(tally, category, reason, count);
}

void tally_skip_folder(struct tally *tally, const char *name, const char *reason)
{
    g_tree_insert(tally->folders, safe_text(name), g_strdup(reason));
}

void tally_unreadable(struct tally *tally, const char *category, const char *path,
                      const char *error)
{
    tally_skip(tally, category, "unreadable");
    g_tree_insert(tally->unreadable, safe_text(path), safe_text(error));
}

void tally_append_skipped(GString *text, const struct tally_row *row)
{
    for (GTreeNode *node = g_tree_node_first(row->skipped); node; node = g_tree_node_next(node)) {
        g_string_append_printf(text, "%s%zu %s", text->len > 0 ? ", " : "",
                               *(size_t *)g_tree_node_value(node),
                               (const char *)g_tree_node_key(node));
    }
}

char *tally_describe_skipped(const struct tally *tally)
{
    GString *text = g_string_new(NULL);
    GTreeNode *node;

    for (node = g_tree_node_first(tally->rows); node && text->len < DESCRIPTION_LENGTH;
         node = g_tree_node_next(node))
        tally_append_skipped(text, g_tree_node_value(node));
    for (node = g_tree_node_first(tally->folders); node && text->len < DESCRIPTION_LENGTH;
         node = g_tree_node_next(node))
        g_string_append_printf(text, "%s%s, %s", text->len > 0 ? "; " : "",
                               (const char *)g_tree_node_key(node),
                               (const char *)g_tree_node_value(node));
    return g_string_free(text, text->len == 0);
}
