#include "trainer/retrain/gate.h"

#include <math.h>

#include "trainer/cli/command.h"

#define REFUSAL "nothing was published (--force overrides)"

static const double least_kept = 0.7;         /* of the live model's messages, and categories */
static const double least_kept_quietly = 0.5; /* of one category's */
static const double accuracy_margin = 0.05;
static const double standard_errors = 2;

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void warn_of_losses(const json_t *live, const json_t *report)
{
    const json_t *categories = json_object_get(report, "categories");
    const char *name;
    json_t *category;

    json_object_foreach(json_object_get(live, "categories"), name, category)
    {
        double before = number(category, "messages");
        double now = number(json_object_get(categories, name), "messages");

        if (now == 0)
            command_warn("warning: category \"%s\" is gone; it had %.0f messages", name, before);
        else if (now < least_kept_quietly * before)
            command_warn("warning: category \"%s\" has shrunk from %.0f to %.0f messages", name,
                         before, now);
    }
}

bool gate_check_size(const json_t *live, const json_t *report, struct failure *failure)
{
    double before = number(live, "messages");
    double now = number(report, "messages");
    size_t categories_before = json_object_size(json_object_get(live, "categories"));
    size_t categories_now = json_object_size(json_object_get(report, "categories"));

    if (now < least_kept * before)
        return fail(failure, GATE_REFUSED,
                    "the archive has shrunk from %.0f to %.0f messages; " REFUSAL, before, now);
    if (categories_now + 1 < categories_before &&
        (double)categories_now < least_kept * (double)categories_before)
        return fail(failure, GATE_REFUSED,
                    "the archive has shrunk from %zu to %zu categories; " REFUSAL,
                    categories_before, categories_now);
    warn_of_losses(live, report);
    return true;
}

/* As Agresti and Caffo count, which stays sound for few messages and for an accuracy of 0 or 1. */
double gate_uncertainty(const json_t *held_out)
{
    double count = number(held_out, "messages") + 2;
    double share = (number(held_out, "accuracy") * (count - 2) + 1) / count;

    return standard_errors * sqrt(share * (1 - share) / count);
}

bool gate_check_quality(const json_t *live, const json_t *report, struct failure *failure)
{
    const json_t *before = json_object_get(live, "held_out");
    const json_t *now = json_object_get(report, "held_out");
    double fall = number(before, "accuracy") - number(now, "accuracy");

    if (number(before, "messages") > 0 && number(now, "messages") > 0 &&
        fall > accuracy_margin + hypot(gate_uncertainty(before), gate_uncertainty(now)))
        return fail(failure, GATE_REFUSED,
                    "held-out accuracy has fallen from %.1f%% to %.1f%%; " REFUSAL,
                    100 * number(before, "accuracy"), 100 * number(now, "accuracy"));
    return true;
}

bool gate_check_precision(const json_t *live_coverage, const json_t *report,
                          struct failure *failure)
{
    if (number(live_coverage, "coverage") > 0 &&
        number(json_object_get(report, "held_out"), "coverage") == 0)
        return fail(
            failure, GATE_REFUSED,
            "the live model reaches %g%% precision, and the new one would tag no mail; " REFUSAL,
            100 * number(live_coverage, "precision"));
    return true;
}
