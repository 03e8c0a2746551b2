#include "trainer/retrain/gate.h"

#include <math.h>

#define REFUSAL "nothing was published (--force overrides)"

static const double least_kept = 0.7;         /* of the live model's messages, and categories */
static const double least_kept_quietly = 0.5; /* of one category's */
static const double accuracy_margin = 0.05;
static const double standard_errors = 2;

static bool has_shrunk(size_t before, size_t now, double share)
{
    return (double)now < share * (double)before;
}

bool gate_check_size(const struct summary *before, const struct summary *now,
                     struct failure *failure)
{
    if (has_shrunk(before->messages, now->messages, least_kept))
        return fail(failure, GATE_REFUSED,
                    "the archive has shrunk from %zu to %zu messages; " REFUSAL, before->messages,
                    now->messages);
    if (now->categories->len + 1 < before->categories->len &&
        has_shrunk(before->categories->len, now->categories->len, least_kept))
        return fail(failure, GATE_REFUSED,
                    "the archive has shrunk from %u to %u categories; " REFUSAL,
                    before->categories->len, now->categories->len);
    return true;
}

char **gate_list_losses(const struct summary *before, const struct summary *now)
{
    GPtrArray *losses = g_ptr_array_new();

    for (size_t i = 0; i < before->categories->len; i++) {
        const struct category_size *was =
            &g_array_index(before->categories, struct category_size, i);
        const struct category_size *is = summary_category(now, was->name);

        if (is == NULL)
            g_ptr_array_add(losses, g_strdup_printf("category \"%s\" is gone; it had %zu messages",
                                                    was->name, was->messages));
        else if (has_shrunk(was->messages, is->messages, least_kept_quietly))
            g_ptr_array_add(losses,
                            g_strdup_printf("category \"%s\" has shrunk from %zu to %zu messages",
                                            was->name, was->messages, is->messages));
    }
    g_ptr_array_add(losses, NULL);
    return (char **)g_ptr_array_free(losses, false);
}

/* As Agresti and Caffo count, which stays sound for few messages and for an accuracy of 0 or 1. */
double gate_uncertainty(const struct summary *summary)
{
    double count = (double)summary->held_out + 2;
    double share = (summary->accuracy * (count - 2) + 1) / count;

    return standard_errors * sqrt(share * (1 - share) / count);
}

bool gate_check_quality(const struct summary *before, const struct summary *now,
                        struct failure *failure)
{
    if (before->held_out > 0 && now->held_out > 0 &&
        before->accuracy - now->accuracy >
            accuracy_margin + hypot(gate_uncertainty(before), gate_uncertainty(now)))
        return fail(failure, GATE_REFUSED,
                    "held-out accuracy has fallen from %.1f%% to %.1f%%; " REFUSAL,
                    100 * before->accuracy, 100 * now->accuracy);
    return true;
}

bool gate_check_precision(const struct coverage *live, const struct summary *now,
                          struct failure *failure)
{
    if (live->point.coverage > 0 && now->coverage == 0)
        return fail(
            failure, GATE_REFUSED,
            "the live model reaches %g%% precision, and the new one would tag no mail; " REFUSAL,
            100 * live->precision);
    return true;
}
