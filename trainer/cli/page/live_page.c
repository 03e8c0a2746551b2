#include "trainer/cli/page/live_page.h"

#include "trainer/cli/page/markup.h"

enum {
    WEEKS_DRAWN = 26,
    FEWEST_SLOTS = 8,
    CHART_WIDTH = 1120,
    BAR_HEIGHT = 170,
    BASELINE = BAR_HEIGHT + 22,
};

static void write_figures(GString *page, const struct live_row *total)
{
    page_printf(page, "<dl class='figures'>\n");
    if (live_judged(total) > 0)
        page_share(page, "Precision", live_precision(total), "of the judged tags are in place");
    for (const struct live_column *column = live_columns; column->title != NULL; column++)
        page_printf(page, "<div><dt>%s</dt><dd><b>%zu</b>%s</dd></div>\n", column->title,
                    total->counts[column->count], column->meaning);
    page_printf(page, "</dl>\n");
}

static void open_list(GString *page, const char *title, size_t rows)
{
    page_open_list(page, rows);
    page_printf(page, "<tr><th>%s</th><th class='number'>Precision</th>", title);
    for (const struct live_column *column = live_columns; column->title != NULL; column++)
        page_printf(page, "<th class='number'>%s</th>", column->title);
    page_printf(page, "</tr>\n");
}

static void write_row(GString *page, const struct live_row *row, bool advisory)
{
    page_printf(page, "<tr><td class='name roomy'><bdi>%s</bdi>", row->name);
    if (advisory)
        page_printf(page, "<small>advisory: nothing is being filed</small>");
    page_printf(page, "</td>");
    page_bar(page, live_precision(row), live_judged(row) > 0);
    for (const struct live_column *column = live_columns; column->title != NULL; column++)
        page_printf(page, "<td class='number'>%zu</td>", row->counts[column->count]);
    page_printf(page, "</tr>\n");
}

static void write_categories(GString *page, const struct live *live)
{
    g_autoptr(GArray) rows = live_by_category(live);

    open_list(page, "Category", rows->len);
    for (size_t i = 0; i < rows->len; i++)
        write_row(page, &g_array_index(rows, struct live_row, i), false);
    page_printf(page, "</table></div>\n");
}

static void write_models(GString *page, const struct live_report *report)
{
    page_open_section(page, "Models", "The worst first.");
    open_list(page, "Model", report->models->len);
    for (size_t i = 0; i < report->models->len; i++) {
        const struct live_row *total = &live_report_model(report, i)->total;

        write_row(page, total, live_is_advisory(total));
    }
    page_printf(page, "</table></div>\n</section>\n");
    page_open_section(page, "Categories", "Open a model to see its own, the worst first.");
    for (size_t i = 0; i < report->models->len; i++) {
        const struct live_model *model = live_report_model(report, i);

        if (model->total.counts[LIVE_TAGGED] == 0)
            continue;
        page_printf(page, "<details><summary><bdi>%s</bdi></summary>\n", model->total.name);
        write_categories(page, model->live);
        page_printf(page, "</details>\n");
    }
    page_printf(page, "</section>\n");
}

/* `scale` is the height of one message. */
static void draw_week(GString *page, const struct live_row *week, double middle, double width,
                      double scale)
{
    static const char *const classes[] = {"kept", "corrected", "unjudged"};
    const size_t kept = week->counts[LIVE_IN_PLACE];
    const size_t parts[] = {kept, live_judged(week) - kept,
                            week->counts[LIVE_TAGGED] - live_judged(week)};
    double top = BASELINE;

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        top -= scale * (double)parts[i];
        page_printf(page,
                    "<rect class='%s' x='%.1f' y='%.1f' width='%.1f' height='%.1f'>"
                    "<title>%zu %s</title></rect>\n",
                    classes[i], middle - width / 2, top, width, scale * (double)parts[i], parts[i],
                    classes[i]);
    }
    if (live_judged(week) > 0)
        page_printf(page, "<text x='%.1f' y='%.1f' text-anchor='middle'>%.0f%%</text>", middle,
                    top - 6, 100 * live_precision(week));
    page_printf(page, "<text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n", middle,
                BASELINE + 18, week->name + sizeof("YYYY"));
}

static void draw_weeks(GString *page, const GArray *weeks)
{
    const struct live_row *last = &g_array_index(weeks, struct live_row, weeks->len - 1);
    const struct live_row *first = &g_array_index(weeks, struct live_row, 0);
    size_t most = 1;

    while (last->week - first->week >= WEEKS_DRAWN)
        first++;
    for (const struct live_row *week = first; week <= last; week++)
        most = MAX(most, week->counts[LIVE_TAGGED]);

    double slot = (double)CHART_WIDTH / MAX(last->week - first->week + 1, FEWEST_SLOTS);

    page_printf(page,
                "<div class='wide'><svg class='weeks' viewBox='0 0 %d %d' role='img' "
                "aria-label='Tagged mail by week'>\n<path class='grid' d='M0 %dH%d'/>\n",
                CHART_WIDTH, BASELINE + 34, BASELINE, CHART_WIDTH);
    for (const struct live_row *week = first; week <= last; week++)
        draw_week(page, week, slot * (week->week - first->week + 0.5), 0.7 * slot,
                  BAR_HEIGHT / (double)most);
    page_printf(page, "</svg></div>\n");
}

static void write_weeks(GString *page, const struct live *live)
{
    g_autoptr(GArray) weeks = live_by_week(live);

    if (weeks->len == 0)
        return;
    page_open_section(page, "Weeks",
                      "Each bar is a week's tagged mail, with its precision on top. Blue was kept, "
                      "orange was corrected, and grey is not judged.");
    draw_weeks(page, weeks);
    open_list(page, "Week of", weeks->len);
    for (size_t i = weeks->len; i-- > 0;)
        write_row(page, &g_array_index(weeks, struct live_row, i), false);
    page_printf(page, "</table></div>\n</section>\n");
}

static void write_heading(GString *page, const struct live_report *report)
{
    g_autofree char *warnings = live_warnings(report);
    const char *name = report->of_all ? "All models" : live_report_model(report, 0)->total.name;
    g_autoptr(GDateTime) now = g_date_time_new_from_unix_local(report->all->now);
    g_autofree char *day = g_date_time_format(now, "%F");

    page_printf(page, "<p><bdi>%s</bdi> &#183; ", name != NULL ? name : "Stored tags");
    if (report->days > 0)
        page_printf(page, "the %u days ", report->days);
    page_printf(page, "up to %s</p>\n", day);
    if (warnings[0] != '\0')
        page_printf(page, "<p class='note'>%s</p>\n", warnings);
}

bool live_page_write(const char *path, const struct live_report *report, struct failure *failure)
{
    g_autoptr(GString) page = page_new("report");
    g_autofree char *footnotes = live_footnotes(report);
    struct live_row total = live_total(report->all);

    write_heading(page, report);
    page_printf(page, "<main>\n");
    write_figures(page, &total);
    if (report->of_all) {
        write_models(page, report);
    } else if (total.counts[LIVE_TAGGED] + total.counts[LIVE_UNSURE_FILED] > 0) {
        page_open_section(page, "Categories",
                          "The worst first. Unsure mail counts under the folder that it went to.");
        write_categories(page, report->all);
        page_printf(page, "</section>\n");
    }
    write_weeks(page, report->all);
    page_printf(page, "<p class='lines'>%s</p>\n", footnotes);
    return page_save(path, page, failure);
}
