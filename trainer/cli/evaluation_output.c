#include "trainer/cli/evaluation_output.h"

#include "trainer/cli/table.h"

enum {
    WEAKEST_SHOWN = 3,
    PAIRS_SHOWN = 5,
};

static const double significance = 0.05;
static const double least_shown = 0.0001;

static void print_figures(const struct evaluation *evaluation, FILE *out)
{
    struct table *table = table_new("lrl");

    table_add(table, "Messages\t%zu\t", evaluation->messages);
    table_add(table, "Accuracy\t%.1f%%\tof filed mail, by their best category",
              100 * evaluation->accuracy);
    table_add(table, "Macro F1\t%.1f%%\twith every category counting alike",
              100 * evaluation->macro_f1);
    table_add(table, "Coverage\t%.1f%%\tare tagged; the rest are " UNSURE_NAME,
              100 * evaluation->coverage);
    if (evaluation->tagged > 0)
        table_add(table, "Precision\t%.1f%%\tof the tags are right", 100 * evaluation->precision);
    if (evaluation->inbox > 0) {
        table_add(table, "Filed right\t%.1f%%\tof the folders' mail gets its own tag",
                  100 * evaluation->filed_right);
        table_add(table, "Filed away\t%.1f%%\tof the %zu messages left in the inbox get a tag",
                  100 * evaluation->filed_away, evaluation->inbox);
    }
    table_add(table, "Calibration error\t%.3f\tbetween confidence and accuracy",
              evaluation->calibration_error);
    table_print(table, out);
    table_free(&table);
}

static void add_score(struct table *table, const struct category_score *score)
{
    table_add(table, "%s\t%zu", score->name, score->messages);
    if (score->predicted > 0)
        table_add(table, "%.1f%%", 100 * score->precision);
    else
        table_add(table, "-");
    if (score->messages > 0)
        table_add(table, "%.1f%%\t%.1f%%", 100 * score->recall, 100 * score->f1);
    else
        table_add(table, "-\t-");
}

static struct table *score_table(const char *title)
{
    struct table *table = table_new("lrrrr");

    table_add(table, "%s\tMessages\tPrecision\tRecall\tF1", title);
    return table;
}

static void print_unless_empty(struct table *table, size_t rows, FILE *out)
{
    if (rows > 0) {
        fputc('\n', out);
        table_print(table, out);
    }
    table_free(&table);
}

static void print_weakest(const struct evaluation *evaluation, FILE *out)
{
    g_autoptr(GPtrArray) scores = evaluation_weakest_first(evaluation);
    struct table *table = score_table("Weakest categories");
    size_t shown = 0;

    for (size_t i = 0; i < scores->len && shown < WEAKEST_SHOWN; i++) {
        const struct category_score *score = scores->pdata[i];

        if (score->known && score->messages > 0 && score->f1 < 1) {
            add_score(table, score);
            shown++;
        }
    }
    print_unless_empty(table, shown, out);
}

static void print_pairs(const struct evaluation *evaluation, FILE *out)
{
    struct table *table = table_new("llr");
    size_t shown = 0;

    table_add(table, "Most confused\tTaken for\tMessages");
    for (size_t i = 0; i < evaluation->confusions->len && shown < PAIRS_SHOWN; i++) {
        const struct confusion *pair = evaluation_confusion(evaluation, i);

        if (pair->best == NO_CATEGORY)
            continue;
        table_add(table, "%s\t%s\t%zu", evaluation_category(evaluation, pair->truth)->name,
                  evaluation_category(evaluation, pair->best)->name, pair->count);
        shown++;
    }
    print_unless_empty(table, shown, out);
}

static void print_unknown(const struct evaluation *evaluation, FILE *out)
{
    const char *lead = "\nNot in the model, so counted as errors: ";
    bool any = false;

    for (int category = 0; category < (int)evaluation->categories->len; category++) {
        const struct category_score *score = evaluation_category(evaluation, category);

        if (!score->known) {
            fprintf(out, "%s%s (%zu)", any ? ", " : lead, score->name, score->messages);
            any = true;
        }
    }
    if (any)
        fputc('\n', out);
}

void evaluation_print_summary(const struct evaluation *evaluation, FILE *out)
{
    print_figures(evaluation, out);
    print_unknown(evaluation, out);
    print_weakest(evaluation, out);
    print_pairs(evaluation, out);
}

void evaluation_print_categories(const struct evaluation *evaluation, FILE *out)
{
    struct table *table = score_table("Category");

    for (int category = 0; category < (int)evaluation->categories->len; category++)
        add_score(table, evaluation_category(evaluation, category));
    table_print(table, out);
    table_free(&table);
}

char *comparison_conclusion(const struct comparison *comparison)
{
    double p = comparison->p_value;
    const char *meaning = "Any difference could be chance";

    if (p < significance)
        meaning = comparison->only_ours > comparison->only_other
                      ? "This model is the more accurate"
                      : "The other model is the more accurate";
    return g_strdup_printf("McNemar's test: p %c %.3g. %s.", p < least_shown ? '<' : '=',
                           MAX(p, least_shown), meaning);
}

static void add_row(struct table *table, const char *name, const struct evaluation *evaluation,
                    size_t alone)
{
    table_add(table, "%s\t%.1f%%\t%.1f%%\t%.1f%%\t%.1f%%\t%zu", name, 100 * evaluation->accuracy,
              100 * evaluation->macro_f1, 100 * evaluation->coverage, 100 * evaluation->precision,
              alone);
}

void comparison_print(const struct comparison *comparison, FILE *out)
{
    struct table *table = table_new("lrrrrr");
    g_autofree char *conclusion = comparison_conclusion(comparison);

    table_add(table, "\tAccuracy\tMacro F1\tCoverage\tPrecision\tRight alone");
    add_row(table, "This model", comparison->ours, comparison->only_ours);
    add_row(table, "The other", comparison->other, comparison->only_other);
    table_print(table, out);
    table_free(&table);
    fprintf(out, "%s\n", conclusion);
}
