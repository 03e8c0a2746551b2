/* An evaluation as terminal text and as JSON. */
#include "trainer/cli/table.h"
#include "trainer/eval/evaluation.h"

enum {
    WEAKEST_SHOWN = 3,
    PAIRS_SHOWN = 5,
};

static void print_figures(const struct evaluation *evaluation, FILE *out)
{
    struct table *table = table_new("lrl");

    table_add(table, "Messages\t%zu\t", evaluation->messages);
    table_add(table, "Accuracy\t%.1f%%\tof all messages, by their best category",
              100 * evaluation->accuracy);
    table_add(table, "Macro F1\t%.1f%%\twith every category counting alike",
              100 * evaluation->macro_f1);
    table_add(table, "Coverage\t%.1f%%\tare tagged; the rest are " UNSURE_NAME,
              100 * evaluation->coverage);
    if (evaluation->tagged > 0)
        table_add(table, "Precision\t%.1f%%\tof the tags are right", 100 * evaluation->precision);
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

static void print_scores(const char *title, const GPtrArray *scores, size_t limit, FILE *out)
{
    struct table *table = table_new("lrrrr");

    table_add(table, "%s\tMessages\tPrecision\tRecall\tF1", title);
    for (size_t i = 0; i < MIN(scores->len, limit); i++)
        add_score(table, scores->pdata[i]);
    table_print(table, out);
    table_free(&table);
}

static void print_weakest(const struct evaluation *evaluation, FILE *out)
{
    g_autoptr(GPtrArray) all = evaluation_weakest_first(evaluation);
    g_autoptr(GPtrArray) scores = g_ptr_array_new();

    for (size_t i = 0; i < all->len; i++) {
        struct category_score *score = all->pdata[i];

        if (score->known && score->messages > 0 && score->f1 < 1)
            g_ptr_array_add(scores, score);
    }
    if (scores->len == 0)
        return;
    fputc('\n', out);
    print_scores("Weakest categories", scores, WEAKEST_SHOWN, out);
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
    if (shown > 0) {
        fputc('\n', out);
        table_print(table, out);
    }
    table_free(&table);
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
    g_autoptr(GPtrArray) scores = g_ptr_array_new();

    for (int category = 0; category < (int)evaluation->categories->len; category++)
        g_ptr_array_add(scores, evaluation_category(evaluation, category));
    print_scores("Category", scores, scores->len, out);
}

static json_t *confusions_json(const struct evaluation *evaluation)
{
    json_t *list = json_array();

    for (size_t i = 0; i < evaluation->confusions->len; i++) {
        const struct confusion *pair = evaluation_confusion(evaluation, i);
        const char *best =
            pair->best == NO_CATEGORY ? NULL : evaluation_category(evaluation, pair->best)->name;

        json_array_append_new(list, json_pack("{ss ss? sI}", "category",
                                              evaluation_category(evaluation, pair->truth)->name,
                                              "best", best, "messages", (json_int_t)pair->count));
    }
    return list;
}

json_t *evaluation_json(const struct evaluation *evaluation)
{
    json_t *categories = json_object();
    json_t *unknown = json_array();

    for (int category = 0; category < (int)evaluation->categories->len; category++) {
        const struct category_score *score = evaluation_category(evaluation, category);

        json_object_set_new(categories, score->name,
                            json_pack("{sI sf sf sf}", "messages", (json_int_t)score->messages,
                                      "precision", score->precision, "recall", score->recall, "f1",
                                      score->f1));
        if (!score->known)
            json_array_append_new(unknown, json_string(score->name));
    }
    return json_pack("{sI sf sf sf sf sf so so so}", "messages", (json_int_t)evaluation->messages,
                     "accuracy", evaluation->accuracy, "macro_f1", evaluation->macro_f1, "coverage",
                     evaluation->coverage, "precision", evaluation->precision, "calibration_error",
                     evaluation->calibration_error, "categories", categories, "unknown_categories",
                     unknown, "confusions", confusions_json(evaluation));
}
