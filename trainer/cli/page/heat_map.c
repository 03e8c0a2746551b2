/* The confusion matrix: a row for each category that mail is filed under, a column per verdict. */
#include <math.h>

#include "trainer/cli/page/markup.h"
#include "trainer/cli/page/page.h"

enum {
    SHOWN_LIMIT = 30,
    ELSEWHERE = SHOWN_LIMIT, /* the column for a category that is not shown, or for none */
    NOT_SHOWN = -1,
};

struct heat_map {
    const struct evaluation *evaluation;
    int shown[SHOWN_LIMIT]; /* categories, in the evaluation's order */
    int count;
    size_t cells[SHOWN_LIMIT][SHOWN_LIMIT + 1];
    bool any_elsewhere;
};

static void choose(bool *chosen, int *count, int category)
{
    if (category != NO_CATEGORY && !chosen[category] && *count < SHOWN_LIMIT) {
        chosen[category] = true;
        ++*count;
    }
}

/* Returns how many categories are in use. */
static int choose_categories(struct heat_map *map)
{
    const struct evaluation *evaluation = map->evaluation;
    int total = (int)evaluation->categories->len;
    bool *chosen = g_new0(bool, total);
    int chosen_count = 0;
    int in_use = 0;

    for (size_t i = 0; i < evaluation->confusions->len; i++) {
        choose(chosen, &chosen_count, evaluation_confusion(evaluation, i)->truth);
        choose(chosen, &chosen_count, evaluation_confusion(evaluation, i)->best);
    }
    for (int category = 0; category < total; category++) {
        const struct category_score *score = evaluation_category(evaluation, category);

        if (score->messages + score->predicted == 0)
            continue;
        in_use++;
        choose(chosen, &chosen_count, category);
        if (chosen[category])
            map->shown[map->count++] = category;
    }
    g_free(chosen);
    return in_use;
}

static int position_of(const struct heat_map *map, int category)
{
    for (int position = 0; position < map->count; position++) {
        if (map->shown[position] == category)
            return position;
    }
    return NOT_SHOWN;
}

static const struct category_score *score_at(const struct heat_map *map, int position)
{
    return evaluation_category(map->evaluation, map->shown[position]);
}

static void fill_cells(struct heat_map *map)
{
    for (int position = 0; position < map->count; position++)
        map->cells[position][position] = score_at(map, position)->right;
    for (size_t i = 0; i < map->evaluation->confusions->len; i++) {
        const struct confusion *pair = evaluation_confusion(map->evaluation, i);
        int row = position_of(map, pair->truth);
        int column = position_of(map, pair->best);

        if (row == NOT_SHOWN)
            continue;
        map->cells[row][column == NOT_SHOWN ? ELSEWHERE : column] += pair->count;
        map->any_elsewhere |= column == NOT_SHOWN;
    }
}

static void write_cell(GString *page, const struct heat_map *map, int row, int column)
{
    size_t count = map->cells[row][column];
    double share = (double)count / score_at(map, row)->messages;
    /* Errors are rare beside right answers, and would be invisible on the same scale. */
    double heat = row == column ? share : MIN(1.6 * sqrt(share), 1);

    if (count == 0) {
        page_printf(page, "<td></td>");
        return;
    }
    page_printf(
        page, "<td class='%s%s' style='--heat:%.2f' title='%s &#8594; %s: %.1f%%'>%zu</td>",
        row == column ? "right" : "wrong", heat > 0.7 ? " hot" : "", heat, score_at(map, row)->name,
        column == ELSEWHERE ? "another, or none" : score_at(map, column)->name, 100 * share, count);
}

void chart_confusion(GString *page, const struct evaluation *evaluation)
{
    struct heat_map map = {.evaluation = evaluation};
    int in_use = choose_categories(&map);

    fill_cells(&map);
    if (map.count < in_use)
        page_printf(page, "<p>These are the %d most confused of %d categories.</p>\n", map.count,
                    in_use);
    page_printf(page, "<div class='wide'><table class='heat%s'>\n<thead><tr><th></th>",
                map.count <= 8 ? " few" : "");
    for (int column = 0; column < map.count; column++)
        page_printf(page, "<th scope='col' title='%s'><span>%s</span></th>",
                    score_at(&map, column)->name, score_at(&map, column)->name);
    if (map.any_elsewhere)
        page_printf(page, "<th scope='col'><span><i>another, or none</i></span></th>");
    page_printf(page, "</tr></thead>\n");
    for (int row = 0; row < map.count; row++) {
        if (score_at(&map, row)->messages == 0)
            continue;
        page_printf(page, "<tr><th scope='row' title='%s'><span>%s</span></th>",
                    score_at(&map, row)->name, score_at(&map, row)->name);
        for (int column = 0; column < map.count; column++)
            write_cell(page, &map, row, column);
        if (map.any_elsewhere)
            write_cell(page, &map, row, ELSEWHERE);
        page_printf(page, "</tr>\n");
    }
    page_printf(page, "</table></div>\n");
}
