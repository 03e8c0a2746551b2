#include "trainer/archive/tally.h"

#include <glib.h>
#include <string.h>

#include "trainer/base/safe_text.h"
#include "trainer/cli/table.h"

enum {
    FOLDERS_SHOWN = 30,
    UNREADABLE_SHOWN = 10,
    DESCRIPTION_LENGTH = 120,
};

struct row {
    size_t read;
    GTree *skipped; /* reason to size_t */
};

/* Trees, so that everything is reported in byte order. */
struct tally {
    GTree *rows;       /* category to struct row */
    GTree *folders;    /* name to reason */
    GTree *unreadable; /* path to error */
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
    g_tree_unref(((struct row *)row)->skipped);
    g_free(row);
}

struct tally *tally_new(void)
{
    struct tally *tally = g_new(struct tally, 1);

    *tally = (struct tally){tree_new(row_free), tree_new(g_free), tree_new(g_free)};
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

static struct row *row_of(struct tally *tally, const char *category)
{
    struct row *row = g_tree_lookup(tally->rows, category);

    if (row == NULL) {
        row = g_new0(struct row, 1);
        row->skipped = tree_new(g_free);
        g_tree_insert(tally->rows, g_strdup(category), row);
    }
    return row;
}

static void add_skipped(struct row *row, const char *reason, size_t count)
{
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

void tally_skip(struct tally *tally, const char *category, const char *reason)
{
    add_skipped(row_of(tally, category), reason, 1);
}

void tally_drop(struct tally *tally, const char *category, const char *reason, size_t count)
{
    struct row *row;

    if (count == 0)
        return;
    row = row_of(tally, category);
    row->read -= MIN(count, row->read);
    add_skipped(row, reason, count);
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

static void print_list(GTree *tree, const char *verb, int shown, FILE *out)
{
    int printed = 0;

    for (GTreeNode *node = g_tree_node_first(tree); node; node = g_tree_node_next(node)) {
        if (printed++ == shown) {
            fprintf(out, "%s %d more\n", verb, g_tree_nnodes(tree) - shown);
            return;
        }
        fprintf(out, "%s %s: %s\n", verb, (const char *)g_tree_node_key(node),
                (const char *)g_tree_node_value(node));
    }
}

static void append_skipped(GString *text, const struct row *row)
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
        append_skipped(text, g_tree_node_value(node));
    for (node = g_tree_node_first(tally->folders); node && text->len < DESCRIPTION_LENGTH;
         node = g_tree_node_next(node))
        g_string_append_printf(text, "%s%s, %s", text->len > 0 ? "; " : "",
                               (const char *)g_tree_node_key(node),
                               (const char *)g_tree_node_value(node));
    return g_string_free(text, text->len == 0);
}

static void add_table_row(struct table *table, const char *category, const struct row *row)
{
    g_autoptr(GString) skipped = g_string_new(NULL);

    append_skipped(skipped, row);
    table_add(table, "%s\t%zu\t%s", category[0] != '\0' ? category : "(no category)", row->read,
              skipped->str);
}

void tally_print(const struct tally *tally, FILE *out)
{
    struct table *table = table_new("lrl");

    table_add(table, "Category\tRead\tSkipped");
    for (GTreeNode *node = g_tree_node_first(tally->rows); node; node = g_tree_node_next(node)) {
        add_table_row(table, g_tree_node_key(node), g_tree_node_value(node));
    }
    if (g_tree_nnodes(tally->rows) > 0)
        table_print(table, out);
    table_free(&table);
    print_list(tally->folders, "Skipped", FOLDERS_SHOWN, out);
    tally_print_unreadable(tally, out);
}

void tally_print_skipped(const struct tally *tally, FILE *out)
{
    for (GTreeNode *node = g_tree_node_first(tally->rows); node; node = g_tree_node_next(node)) {
        const char *category = g_tree_node_key(node);
        g_autoptr(GString) skipped = g_string_new(NULL);

        append_skipped(skipped, g_tree_node_value(node));
        if (skipped->len > 0)
            fprintf(out, "Skipped%s%s: %s\n", category[0] != '\0' ? " in " : "", category,
                    skipped->str);
    }
    print_list(tally->folders, "Skipped", FOLDERS_SHOWN, out);
    tally_print_unreadable(tally, out);
}

void tally_print_unreadable(const struct tally *tally, FILE *out)
{
    print_list(tally->unreadable, "Could not read", UNREADABLE_SHOWN, out);
}

static json_t *object_of(GTree *tree, json_t *(*convert)(const void *value))
{
    json_t *object = json_object();

    for (GTreeNode *node = g_tree_node_first(tree); node; node = g_tree_node_next(node)) {
        json_object_set_new(object, g_tree_node_key(node), convert(g_tree_node_value(node)));
    }
    return object;
}

static json_t *string_json(const void *text)
{
    return json_string(text);
}

static json_t *count_json(const void *count)
{
    return json_integer((json_int_t) * (const size_t *)count);
}

static json_t *row_json(const void *value)
{
    const struct row *row = value;

    return json_pack("{so so}", "read", count_json(&row->read), "skipped",
                     object_of(row->skipped, count_json));
}

json_t *tally_json(const struct tally *tally)
{
    return json_pack("{so so so}", "categories", object_of(tally->rows, row_json),
                     "skipped_folders", object_of(tally->folders, string_json), "unreadable",
                     object_of(tally->unreadable, string_json));
}
