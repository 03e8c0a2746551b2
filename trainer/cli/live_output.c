#include "trainer/cli/live_output.h"

#include "trainer/cli/table.h"

enum {
    WEEKS_SHOWN = 13
};

const struct live_column live_columns[] = {
    {LIVE_TAGGED, "Tagged", "got a category"},
    {LIVE_IN_PLACE, "In place", "are in their tag's folder"},
    {LIVE_MOVED, "Elsewhere", "were moved to another folder"},
    {LIVE_MOVED_BACK, "Moved back", "were filed, and are back in the inbox"},
    {LIVE_NOT_FILED, "Not filed", "have a tag, and never left the inbox"},
    {LIVE_UNSURE_FILED, "Unsure, filed", "were " UNSURE_NAME ", and then filed by hand"},
    {0},
};

static const char *const keys[LIVE_COUNTS] = {
    [LIVE_IN_PLACE] = "left_in_place",  [LIVE_MOVED] = "moved_elsewhere",
    [LIVE_MOVED_BACK] = "moved_back",   [LIVE_NOT_FILED] = "not_filed",
    [LIVE_FOLDER_GONE] = "folder_gone", [LIVE_UNSURE_FILED] = "unsure_then_filed",
    [LIVE_UNSURE_LEFT] = "unsure_left", [LIVE_BY_THREAD] = "followed_thread",
    [LIVE_UNTAGGED] = "untagged",       [LIVE_UNREADABLE] = "unreadable",
    [LIVE_TAGGED] = "tagged",           [LIVE_FILED] = "filed",
    [LIVE_UNREAD] = "unread_in_place",
};

static char *describe_advisory(const struct live_row *total, const char *filed_header)
{
    GString *text = g_string_new(NULL);
    size_t waiting = total->counts[LIVE_NOT_FILED];

    g_string_printf(
        text, "Tags are only advisory: nothing is being filed. No message has the %s header.\n",
        filed_header);
    if (waiting > 0)
        g_string_append_printf(text,
                               "Filing would have moved %zu that are still in the inbox. If they "
                               "belong there, its precision would be %.1f%%.\n",
                               waiting,
                               100.0 * (double)total->counts[LIVE_IN_PLACE] /
                                   (double)(live_judged(total) + waiting));
    return g_string_free(text, FALSE);
}

char *live_warnings(const struct live_report *report)
{
    struct live_row total = live_total(report->all);
    size_t advisory = 0;

    if (total.counts[LIVE_TAGGED] == 0)
        return g_strdup_printf("None of this mail was given a category%s.\n",
                               report->days > 0 ? " in that time" : "");
    if (live_is_advisory(&total))
        return describe_advisory(&total, report->filed_header);
    for (size_t i = 0; i < report->models->len; i++)
        advisory += live_is_advisory(&live_report_model(report, i)->total);
    if (advisory == 0)
        return g_strdup("");
    return g_strdup_printf("For %zu of the %u models, tags are only advisory: nothing is being "
                           "filed.\n",
                           advisory, report->models->len);
}

char *live_footnotes(const struct live_report *report)
{
    static const struct live_column notes[] = {
        {LIVE_UNREAD, "Counted as right", "that are in place, but still unread"},
        {LIVE_FOLDER_GONE, "Not judged", "whose tag's folder was renamed, emptied or deleted"},
        {LIVE_BY_THREAD, "Not judged", "that were routed with their thread"},
        {LIVE_UNSURE_LEFT, "Not judged", "that were " UNSURE_NAME ", and are in the inbox"},
        {LIVE_UNTAGGED, "Not judged", "without a Category header"},
        {LIVE_UNREADABLE, "Not judged", "that could not be read"},
    };
    struct live_row total = live_total(report->all);
    GString *text = g_string_new(NULL);

    for (const struct live_column *note = notes; note < notes + G_N_ELEMENTS(notes); note++) {
        if (total.counts[note->count] > 0)
            g_string_append_printf(text, "%s: %zu %s.\n", note->title, total.counts[note->count],
                                   note->meaning);
    }
    return g_string_free(text, FALSE);
}

static void add_precision(struct table *table, const struct live_row *row)
{
    if (live_judged(row) > 0)
        table_add(table, "%.1f%%", 100 * live_precision(row));
    else
        table_add(table, "-");
}

static void print_figures(const struct live_row *total)
{
    struct table *table = table_new("lrl");

    for (const struct live_column *column = live_columns; column->title != NULL; column++)
        table_add(table, "%s\t%zu\t%s", column->title, total->counts[column->count],
                  column->meaning);
    table_add(table, "Precision");
    add_precision(table, total);
    table_add(table, "of the judged tags are in place");
    table_print(table, stdout);
    table_free(&table);
}

static struct table *open_table(const char *title)
{
    struct table *table = table_new("lrrrrrrrl");

    table_add(table, "%s", title);
    for (const struct live_column *column = live_columns; column->title != NULL; column++)
        table_add(table, "%s", column->title);
    table_add(table, "Precision\t");
    return table;
}

static void add_row(struct table *table, const struct live_row *row, bool advisory)
{
    table_add(table, "%s", row->name);
    for (const struct live_column *column = live_columns; column->title != NULL; column++)
        table_add(table, "%zu", row->counts[column->count]);
    add_precision(table, row);
    table_add(table, "%s", advisory ? "advisory" : "");
}

static void close_table(struct table *table)
{
    putchar('\n');
    table_print(table, stdout);
    table_free(&table);
}

/* Takes the array. */
static void print_last_rows(const char *title, GArray *rows, size_t most)
{
    if (rows->len > 0) {
        struct table *table = open_table(title);

        for (size_t i = rows->len - MIN(rows->len, most); i < rows->len; i++)
            add_row(table, &g_array_index(rows, struct live_row, i), false);
        close_table(table);
    }
    g_array_unref(rows);
}

static void print_models(const struct live_report *report)
{
    struct table *table = open_table("Model");

    for (size_t i = 0; i < report->models->len; i++) {
        const struct live_row *total = &live_report_model(report, i)->total;

        add_row(table, total, live_is_advisory(total));
    }
    close_table(table);
}

void live_print(const struct live_report *report)
{
    struct live_row total = live_total(report->all);
    g_autofree char *warnings = live_warnings(report);
    g_autofree char *footnotes = live_footnotes(report);

    if (warnings[0] != '\0')
        printf("%s\n", warnings);
    print_figures(&total);
    if (report->of_all)
        print_models(report);
    else
        print_last_rows("Category", live_by_category(report->all), SIZE_MAX);
    print_last_rows("Week of", live_by_week(report->all), WEEKS_SHOWN);
    if (footnotes[0] != '\0')
        printf("\n%s", footnotes);
}

static json_t *row_json(const struct live_row *row)
{
    json_t *object = json_pack("{so}", "precision",
                               live_judged(row) > 0 ? json_real(live_precision(row)) : json_null());

    for (int i = 0; i < LIVE_COUNTS; i++)
        json_object_set_new(object, keys[i], json_integer((json_int_t)row->counts[i]));
    return object;
}

/* Takes the array. */
static json_t *rows_json(GArray *rows)
{
    json_t *object = json_object();

    for (size_t i = 0; i < rows->len; i++) {
        const struct live_row *row = &g_array_index(rows, struct live_row, i);

        json_object_set_new(object, row->name, row_json(row));
    }
    g_array_unref(rows);
    return object;
}

json_t *live_json(const struct live_model *model)
{
    json_t *object = json_pack("{ss? sb}", "model", model->total.name, "advisory",
                               live_is_advisory(&model->total));

    json_object_update_new(object, row_json(&model->total));
    json_object_set_new(object, "categories", rows_json(live_by_category(model->live)));
    json_object_set_new(object, "weeks", rows_json(live_by_week(model->live)));
    return object;
}
