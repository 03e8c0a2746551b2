#include "trainer/eval/evaluation.h"

#include <math.h>

static void score_clear(void *score)
{
    g_free(((struct category_score *)score)->name);
}

static int add_category(struct evaluation *evaluation, const char *name, bool known)
{
    struct category_score score = {.name = g_strdup(name), .known = known};

    g_array_append_val(evaluation->categories, score);
    return (int)evaluation->categories->len - 1;
}

struct evaluation *evaluation_new(const char *const *names, size_t count)
{
    struct evaluation *evaluation = g_new0(struct evaluation, 1);

    evaluation->categories = g_array_new(FALSE, FALSE, sizeof(struct category_score));
    evaluation->outcomes = g_array_new(FALSE, FALSE, sizeof(struct outcome));
    evaluation->confusions = g_array_new(FALSE, FALSE, sizeof(struct confusion));
    g_array_set_clear_func(evaluation->categories, score_clear);
    for (size_t i = 0; i < count; i++)
        add_category(evaluation, names[i], true);
    return evaluation;
}

int evaluation_add_unknown(struct evaluation *evaluation, const char *name)
{
    return add_category(evaluation, name, false);
}

void evaluation_add(struct evaluation *evaluation, struct outcome outcome)
{
    g_array_append_val(evaluation->outcomes, outcome);
}

static double share(double part, size_t whole)
{
    return whole > 0 ? part / (double)whole : 0;
}

static void count_outcomes(struct evaluation *evaluation)
{
    size_t right = 0;
    size_t tagged_right = 0;

    evaluation->messages = evaluation->outcomes->len;
    for (size_t i = 0; i < evaluation->messages; i++) {
        const struct outcome *outcome = evaluation_outcome(evaluation, i);
        bool is_right = outcome->best == outcome->truth;

        evaluation_category(evaluation, outcome->truth)->messages++;
        evaluation_category(evaluation, outcome->truth)->right += is_right;
        if (outcome->best != NO_CATEGORY)
            evaluation_category(evaluation, outcome->best)->predicted++;
        evaluation->tagged += outcome->tagged;
        right += is_right;
        tagged_right += outcome->tagged && is_right;
    }
    evaluation->accuracy = share(right, evaluation->messages);
    evaluation->coverage = share(evaluation->tagged, evaluation->messages);
    evaluation->precision = share(tagged_right, evaluation->tagged);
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

    for (size_t i = 0; i < evaluation->messages; i++) {
        const struct outcome *outcome = evaluation_outcome(evaluation, i);
        int index = (int)(outcome->confidence * CALIBRATION_BINS);
        struct calibration_bin *bin = &evaluation->bins[CLAMP(index, 0, CALIBRATION_BINS - 1)];

        bin->messages++;
        bin->confidence += outcome->confidence;
        bin->accuracy += outcome->best == outcome->truth;
    }
    for (int index = 0; index < CALIBRATION_BINS; index++) {
        struct calibration_bin *bin = &evaluation->bins[index];

        gaps += fabs(bin->accuracy - bin->confidence);
        bin->confidence = share(bin->confidence, bin->messages);
        bin->accuracy = share(bin->accuracy, bin->messages);
    }
    evaluation->calibration_error = share(gaps, evaluation->messages);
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

    for (size_t i = 0; i < evaluation->messages; i++) {
        const struct outcome *outcome = evaluation_outcome(evaluation, i);
        struct confusion error = {outcome->truth, outcome->best, 1};

        if (error.best != error.truth)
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
    count_outcomes(evaluation);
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
    g_array_unref((*evaluation)->outcomes);
    g_array_unref((*evaluation)->confusions);
    g_clear_pointer(evaluation, g_free);
}
