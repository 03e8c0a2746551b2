#include "trainer/retrain/gate.h"

#include <math.h>

#define REFUSAL "%s; nothing was published (--force overrides)"

static const double least_kept = 0.7;         /* of the earlier model's messages, and categories */
static const double least_kept_quietly = 0.5; /* of one category's */
static const double least_kept_alike = 0.95;  /* of the messages, for a mailbox to be the same */
static const double plain_margin = 0.05;
static const double rough_margin = 0.2;
static const double standard_errors = 2;
static const double stored_precision = 1e-5;

static bool has_shrunk(size_t before, size_t now, double share)
{
    return (double)now < share * (double)before;
}

static size_t messages_before(const struct gate *gate)
{
    return gate->before->rough ? gate->before->messages : gate->before->distinct;
}

static size_t messages_now(const struct gate *gate)
{
    return gate->before->rough ? gate->now->messages + gate->now->near_duplicates
                               : gate->now->distinct;
}

static const char *when(const struct gate *gate)
{
    return gate->day_old ? " since the version of a day ago" : "";
}

bool gate_check_size(const struct gate *gate, struct failure *failure)
{
    const struct summary *before = gate->before;
    const struct summary *now = gate->now;

    if (gate->mailbox)
        return true;
    if (has_shrunk(messages_before(gate), messages_now(gate), least_kept))
        return fail(failure, GATE_REFUSED,
                    "the archive has shrunk from %zu to %zu messages" REFUSAL,
                    messages_before(gate), messages_now(gate), when(gate));
    if (now->category_count + 1 < before->category_count &&
        has_shrunk(before->category_count, now->category_count, least_kept))
        return fail(failure, GATE_REFUSED,
                    "the archive has shrunk from %zu to %zu categories" REFUSAL,
                    before->category_count, now->category_count, when(gate));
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

/* As Agresti and Caffo count, which stays sound for few messages and for a share of 0 or 1. */
static double uncertainty(double share, size_t messages)
{
    double count = (double)messages + 2;
    double smoothed = (share * (double)messages + 1) / count;

    return standard_errors * sqrt(smoothed * (1 - smoothed) / count);
}

double gate_uncertainty(const struct summary *summary)
{
    return uncertainty(summary->accuracy, summary->held_out);
}

/* What is left is then other mail, and may well be harder than what was thrown away. */
static bool was_tidied(const struct gate *gate)
{
    g_auto(GStrv) losses = gate_list_losses(gate->before, gate->now);

    return gate->mailbox &&
           (losses[0] != NULL || gate->now->category_count < gate->before->category_count ||
            has_shrunk(messages_before(gate), messages_now(gate), least_kept_alike));
}

static size_t new_corrections(const struct gate *gate)
{
    size_t before = gate->before->corrections;

    return gate->mailbox ? MAX(gate->now->corrections, before) - before : 0;
}

/* Each new correction may be a held-out mistake, and must not keep itself from being learnt. */
static bool has_risen(const struct gate *gate, double before, size_t held_before, double now,
                      size_t held_now)
{
    return held_before > 0 && held_now > 0 &&
           now - before > (gate->before->rough ? rough_margin : plain_margin) +
                              hypot(uncertainty(before, held_before), uncertainty(now, held_now)) +
                              (double)new_corrections(gate) / (double)held_now;
}

static bool tag_alike(const struct summary *before, const struct summary *now)
{
    return fabs(before->min_confidence - now->min_confidence) < stored_precision &&
           fabs(before->precision - now->precision) < stored_precision;
}

bool gate_check_quality(const struct gate *gate, struct failure *failure)
{
    const struct summary *before = gate->before;
    const struct summary *now = gate->now;

    if (was_tidied(gate))
        return true;
    if (has_risen(gate, 1 - before->accuracy, before->held_out, 1 - now->accuracy, now->held_out))
        return fail(failure, GATE_REFUSED,
                    "held-out accuracy has fallen from %.1f%% to %.1f%%" REFUSAL,
                    100 * before->accuracy, 100 * now->accuracy, when(gate));
    if (tag_alike(before, now) && has_risen(gate, before->filed_away, before->inbox_held_out,
                                            now->filed_away, now->inbox_held_out))
        return fail(failure, GATE_REFUSED,
                    "the share of held-out inbox mail that is tagged has risen from %.1f%% to "
                    "%.1f%%" REFUSAL,
                    100 * before->filed_away, 100 * now->filed_away, when(gate));
    return true;
}

bool gate_check_precision(const struct gate *gate, const struct coverage *before,
                          struct failure *failure)
{
    bool owners_wish = new_corrections(gate) > 0 || was_tidied(gate) ||
                       (gate->mailbox && messages_now(gate) < messages_before(gate));

    if (before->point.coverage > 0 && gate->now->coverage == 0 && !owners_wish)
        return fail(
            failure, GATE_REFUSED,
            "the live model reaches %g%% precision, and the new one would tag no mail" REFUSAL,
            100 * before->precision, when(gate));
    return true;
}
