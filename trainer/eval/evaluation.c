#include "trainer/eval/evaluation.h"

#include <math.h>

static void score_clear(void *score)
{
    g_free(((struct category_score *)score)->name);
}

int evaluation_add_category(struct evaluation *evaluation, const char *name, bool known)
{
    struct category_score score = {.name = g_strdup(name), .known = known};

    g_array_append_val(evaluation->categories, score);
    return (int)evaluation->categories->len - 1;
}

struct evaluation *evaluation_new(const char *const *names, size_t count)
{
    struct evaluation *evaluation = g_new0(struct evaluation, 1);

    evaluation->categories = g_array_new(FALSE, FALSE, sizeof(struct category_score));
    evaluation->predictions = g_array_new(FALSE, FALSE, sizeof(struct prediction));
    evaluation->confusions = g_array_new(FALSE, FALSE, sizeof(struct confusion));
    g_array_set_clear_func(evaluation->categories, score_clear);
    for (size_t i = 0; i < count; i++)
        evaluation_add_category(evaluation, names[i], true);
    return evaluation;
}

void evaluation_add(struct evaluation *evaluation, struct prediction prediction)
{
    g_array_append_val(evaluation->predictions, prediction);
}

static double share(double part, size_t whole)
{
    return whole > 0 ? part / (double)whole : 0;
}

static void count_predictions(struct evaluation *evaluation)
{
    size_t right = 0;
    size_t tagged_right = 0;
    size_t inbox_tagged = 0;

    for (size_t i = 0; i < evaluation->predictions->len; i++) {
        const struct prediction *prediction = evaluation_prediction(evaluation, i);
        bool is_right = prediction_is_right(prediction);

        evaluation->tagged += prediction->tagged;
        if (prediction->truth == NO_CATEGORY) {
            evaluation->inbox++;
            inbox_tagged += prediction->tagged;
            continue;
        }
        evaluation->messages++;
        evaluation_category(evaluation, prediction->truth)->messages++;
        evaluation_category(evaluation, prediction->truth)->right += is_right;
        if (prediction->best != NO_CATEGORY)
            evaluation_category(evaluation, prediction->best)->predicted++;
        right += is_right;
        tagged_right += prediction->tagged && is_right;
    }
    evaluation->accuracy = share(right, evaluation->messages);
    evaluation->coverage = share(evaluation->tagged - inbox_tagged, evaluation->messages);
    evaluation->precision = share(tagged_right, evaluation->tagged);
    evaluation->filed_right = share(tagged_right, evaluation->messages);
    evaluation->filed_away = share(inbox_tagged, evaluation->inbox);
}

static void score_categories(struct evaluation *evaluation)
{
    double f1_sum = 0;
    size_t present = 0;

    for (int category = 0; category < (int)evaluation->categories->len; category++) {
        struct category_score *score = evaluation_category(evaluation, category);

        score->precision = share(score->right, score->predicted);
        score->recall = share(score->right, score->messages);
        score->f1 = share(2.0 * score->right, score->predicted + score->messages);
        f1_sum += score->f1;
        present += score->messages > 0;
    }
    evaluation->macro_f1 = share(f1_sum, present);
}

/* Expected calibration error: the sum over bins of (n_b / n) |accuracy_b - confidence_b|. */
static void measure_calibration(struct evaluation *evaluation)
{
    double gaps = 0;

    for (size_t i = 0; i < evaluation->predictions->len; i++) {
        const struct prediction *prediction = evaluation_prediction(evaluation, i);
        int index = (int)(prediction->confidence * CALIBRATION_BINS);
        struct calibration_bin *bin = &evaluation->bins[CLAMP(index, 0, CALIBRATION_BINS - 1)];

        bin->messages++;
        bin->confidence += prediction->confidence;
        bin->accuracy += prediction_is_right(prediction);
    }
    for (int index = 0; index < CALIBRATION_BINS; index++) {
        struct calibration_bin *bin = &evaluation->bins[index];

        gaps += fabs(bin->accuracy - bin->confidence);
        bin->confidence = share(bin->confidence, bin->messages);
        bin->accuracy = share(bin->accuracy, bin->messages);
    }
    evaluation->calibration_error = share(gaps, evaluation->predictions->len);
}

static int commonest_first(const void *left, const void *right)
{
    const struct confusion *a = left;
    const struct confusion *b = right;

    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->truth != b->truth ? a->truth - b->truth : a->best - b->best;
}

static void count_confusions(struct evaluation *evaluation)
{
    GArray *list = evaluation->confusions;
    size_t kept = 0;

    for (size_t i = 0; i < evaluation->predictions->len; i++) {
        const struct prediction *prediction = evaluation_prediction(evaluation, i);
        struct confusion error = {prediction->truth, prediction->best, 1};

        if (error.best != error.truth && error.truth != NO_CATEGORY)
            g_array_append_val(list, error);
    }
    g_array_sort(list, commonest_first);

    struct confusion *errors = (struct confusion *)list->data;

    for (size_t i = 0; i < list->len; i++) {
        if (kept > 0 && errors[kept - 1].truth == errors[i].truth &&
            errors[kept - 1].best == errors[i].best)
            errors[kept - 1].count++;
        else
            errors[kept++] = errors[i];
    }
    g_array_sort(g_array_set_size(list, kept), commonest_first);
}

void evaluation_finish(struct evaluation *evaluation)
{
    count_predictions(evaluation);
    score_categories(evaluation);
    measure_calibration(evaluation);
    count_confusions(evaluation);
}

static int weakest_first(const void *left, const void *right)
{
    const struct category_score *a = *(struct category_score *const *)left;
    const struct category_score *b = *(struct category_score *const *)right;

    if ((a->messages == 0) != (b->messages == 0))
        return a->messages == 0 ? 1 : -1;
    return (a->f1 > b->f1) - (a->f1 < b->f1);
}

GPtrArray *evaluation_weakest_first(const struct evaluation *evaluation)
{
    GPtrArray *scores = g_ptr_array_new();

    for (int category = 0; category < (int)evaluation->categories->len; category++)
        g_ptr_array_add(scores, evaluation_category(evaluation, category));
    g_ptr_array_sort(scores, weakest_first);
    return scores;
}

void evaluation_free(struct evaluation **evaluation)
{
    if (*evaluation == NULL)
        return;
    g_array_unref((*evaluation)->categories);
    g_array_unref((*evaluation)->predictions);
    g_array_unref((*evaluation)->confusions);
    g_clear_pointer(evaluation, g_free);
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
    return json_pack(
        "{sI sf sf sf sf sf sf s{sI sf} so so so}", "messages", (json_int_t)evaluation->messages,
        "accuracy", evaluation->accuracy, "macro_f1", evaluation->macro_f1, "coverage",
        evaluation->coverage, "precision", evaluation->precision, "calibration_error",
        evaluation->calibration_error, "filed_right", evaluation->filed_right, "inbox", "messages",
        (json_int_t)evaluation->inbox, "filed_away", evaluation->filed_away, "categories",
        categories, "unknown_categories", unknown, "confusions", confusions_json(evaluation));
}

/*
 * If neither model is better, each of the n disagreements falls to either as a coin would:
 * p = 2 * sum over k <= min(a, b) of C(n, k) / 2^n. Logarithms keep 2^-n in range.
 */
double comparison_p_value(size_t only_ours, size_t only_other)
{
    double n = (double)(only_ours + only_other);
    double log_term = -n * M_LN2;
    double tail = 0;

    for (size_t k = 0; k <= MIN(only_ours, only_other); k++) {
        tail += exp(log_term);
        log_term += log((n - (double)k) / (double)(k + 1));
    }
    return MIN(2 * tail, 1.0);
}

struct comparison comparison_make(const struct evaluation *ours, const struct evaluation *other)
{
    struct comparison comparison = {.ours = ours, .other = other};

    for (size_t i = 0; i < ours->predictions->len; i++) {
        const struct prediction *a = evaluation_prediction(ours, i);
        const struct prediction *b = evaluation_prediction(other, i);

        comparison.only_ours += prediction_is_right(a) && !prediction_is_right(b);
        comparison.only_other += !prediction_is_right(a) && prediction_is_right(b);
    }
    comparison.p_value = comparison_p_value(comparison.only_ours, comparison.only_other);
    return comparison;
}

json_t *comparison_json(const struct comparison *comparison)
{
    const struct evaluation *other = comparison->other;

    return json_pack("{sf sf sf sf s{sI sI sf}}", "accuracy", other->accuracy, "macro_f1",
                     other->macro_f1, "coverage", other->coverage, "precision", other->precision,
                     "mcnemar", "only_this_right", (json_int_t)comparison->only_ours,
                     "only_other_right", (json_int_t)comparison->only_other, "p_value",
                     comparison->p_value);
}
