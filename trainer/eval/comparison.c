#include "trainer/eval/comparison.h"

#include <math.h>

#include "trainer/cli/table.h"

static const double significance = 0.05;
static const double least_shown = 0.0001;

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

    for (size_t i = 0; i < ours->messages; i++) {
        const struct outcome *a = evaluation_outcome(ours, i);
        const struct outcome *b = evaluation_outcome(other, i);

        comparison.only_ours += a->best == a->truth && b->best != b->truth;
        comparison.only_other += a->best != a->truth && b->best == b->truth;
    }
    comparison.p_value = comparison_p_value(comparison.only_ours, comparison.only_other);
    return comparison;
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

json_t *comparison_json(const struct comparison *comparison)
{
    const struct evaluation *other = comparison->other;

    return json_pack("{sf sf sf sf s{sI sI sf}}", "accuracy", other->accuracy, "macro_f1",
                     other->macro_f1, "coverage", other->coverage, "precision", other->precision,
                     "mcnemar", "only_this_right", (json_int_t)comparison->only_ours,
                     "only_other_right", (json_int_t)comparison->only_other, "p_value",
                     comparison->p_value);
}
