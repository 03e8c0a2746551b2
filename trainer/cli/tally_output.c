#include "trainer/cli/tally_output.h"

#include "trainer/cli/table.h"

enum {
    FOLDERS_SHOWN = 30,
    UNREADABLE_SHOWN = 10,
};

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

static void add_table_row(struct table *table, const char *category, const struct tally_row *row)
{
    g_autoptr(GString) skipped = g_string_new(NULL);

    tally_append_skipped(skipped, row);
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

        tally_append_skipped(skipped, g_tree_node_value(node));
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
    const struct tally_row *row = value;

    return json_pack("{so so}", "read", count_json(&row->read), "skipped",
                     object_of(row->skipped, count_json));
}

json_t *tally_json(const struct tally *tally)
{
    return json_pack("{so so so}", "categories", object_of(tally->rows, row_json),
                     "skipped_folders", object_of(tally->folders, string_json), "unreadable",
                     object_of(tally->unreadable, string_json));
}
