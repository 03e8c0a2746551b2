/* Line charts, as inline SVG. */
#include <math.h>

#include "trainer/cli/page/markup.h"
#include "trainer/cli/page/page.h"

enum {
    LEFT = 58,
    RIGHT = 484,
    TOP = 14,
    BOTTOM = 270,
    TICKS = 5,
    CURVE_POINTS = 400,
};

static double x_of(double share)
{
    return LEFT + share * (RIGHT - LEFT);
}

/* The vertical axis runs from `lowest` to 1. */
static double y_of(double share, double lowest)
{
    return BOTTOM - MAX(share - lowest, 0) / (1 - lowest) * (BOTTOM - TOP);
}

static void open_chart(GString *page, const char *x_title, const char *y_title, double lowest)
{
    page_printf(page, "<svg viewBox='0 0 510 316' role='img' aria-label='%s against %s'>\n",
                y_title, x_title);
    for (int tick = 0; tick <= TICKS; tick++) {
        double along = (double)tick / TICKS;
        double up = lowest + along * (1 - lowest);

        page_printf(page,
                    "<path class='grid' d='M%d %.1fH%d'/>"
                    "<text x='%d' y='%.1f' text-anchor='end'>%.0f%%</text>"
                    "<text x='%.1f' y='%d' text-anchor='middle'>%.0f%%</text>\n",
                    LEFT, y_of(up, lowest), RIGHT, LEFT - 8, y_of(up, lowest) + 4, 100 * up,
                    x_of(along), BOTTOM + 19, 100 * along);
    }
    page_printf(page,
                "<text x='%d' y='%d' text-anchor='middle'>%s</text>"
                "<text transform='translate(12 %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
                (LEFT + RIGHT) / 2, BOTTOM + 40, x_title, (TOP + BOTTOM) / 2, y_title);
}

static int most_confident_first(const void *left, const void *right)
{
    const struct prediction *a = left;
    const struct prediction *b = right;

    return (a->confidence < b->confidence) - (a->confidence > b->confidence);
}

struct point {
    double coverage;
    double precision;
};

/* A point for each threshold, thinned out. No threshold can part messages of equal confidence. */
static GArray *trace_curve(const struct evaluation *evaluation)
{
    size_t count = evaluation->predictions->len;
    g_autofree struct prediction *sorted =
        g_memdup2(evaluation->predictions->data, count * sizeof(struct prediction));
    GArray *curve = g_array_new(FALSE, FALSE, sizeof(struct point));
    size_t right = 0;
    size_t filed = 0;
    size_t next = evaluation->messages / 20; /* before this, a single error would swing the curve */

    qsort(sorted, count, sizeof(*sorted), most_confident_first);
    for (size_t i = 0; i < count; i++) {
        right += prediction_is_right(&sorted[i]);
        filed += sorted[i].truth != NO_CATEGORY;
        if (i + 1 == count || (i >= next && sorted[i + 1].confidence != sorted[i].confidence)) {
            struct point point = {(double)filed / MAX(evaluation->messages, 1),
                                  (double)right / (i + 1)};

            g_array_append_val(curve, point);
            next = i + count / CURVE_POINTS;
        }
    }
    return curve;
}

/* The highest floor for the axis that shows `least` and leaves round numbers on the ticks. */
static double axis_floor(double least)
{
    static const double floors[] = {0.95, 0.9, 0.8, 0.75, 0.5};

    for (size_t i = 0; i < G_N_ELEMENTS(floors); i++) {
        if (least > floors[i])
            return floors[i];
    }
    return 0;
}

void chart_precision_against_coverage(GString *page, const struct evaluation *evaluation)
{
    g_autoptr(GArray) curve = trace_curve(evaluation);
    const struct point *points = (const struct point *)curve->data;
    double least = evaluation->tagged > 0 ? evaluation->precision : 1;
    double lowest;

    for (size_t i = 0; i < curve->len; i++)
        least = MIN(least, points[i].precision);
    lowest = axis_floor(least);
    open_chart(page, "Coverage", "Precision", lowest);
    page_printf(page, "<polyline class='curve' points='%d,%.1f", LEFT,
                y_of(points[0].precision, lowest));
    for (size_t i = 0; i < curve->len; i++)
        page_printf(page, " %.1f,%.1f", x_of(points[i].coverage),
                    y_of(points[i].precision, lowest));
    page_printf(page, "'/>\n");
    if (evaluation->tagged > 0)
        page_printf(page,
                    "<circle class='now' cx='%.1f' cy='%.1f' r='5.5'><title>%.1f%% tagged, "
                    "%.1f%% of them right</title></circle>\n",
                    x_of(evaluation->coverage), y_of(evaluation->precision, lowest),
                    100 * evaluation->coverage, 100 * evaluation->precision);
    page_printf(page, "</svg>\n");
}

void chart_calibration(GString *page, const struct evaluation *evaluation)
{
    open_chart(page, "Confidence", "Accuracy", 0);
    page_printf(page, "<path class='ideal' d='M%d %dL%d %d'/>\n", LEFT, BOTTOM, RIGHT, TOP);
    for (int i = 0; i < CALIBRATION_BINS; i++) {
        const struct calibration_bin *bin = &evaluation->bins[i];

        if (bin->messages > 0)
            page_printf(page,
                        "<circle class='bin' cx='%.1f' cy='%.1f' r='%.1f'><title>%zu messages: "
                        "confidence %.1f%%, accuracy %.1f%%</title></circle>\n",
                        x_of(bin->confidence), y_of(bin->accuracy, 0),
                        2.5 + 11 * sqrt((double)bin->messages / evaluation->predictions->len),
                        bin->messages, 100 * bin->confidence, 100 * bin->accuracy);
    }
    page_printf(page, "</svg>\n");
}
