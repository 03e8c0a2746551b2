#include "trainer/fit/early_exit.h"

#include <math.h>

#include "model/base/ranking.h"
#include "trainer/fit/predictions.h"

enum {
    ENOUGH_TRIALS = 300,
    /* The other terms may have changed the winner for one held-out message in this many. */
    TOLERATED_CHANGES = 1000,
};

/* Of the mean lead. Below it, the other terms matter to confidence even where the winner stays. */
static const double least_lead = 0.5;

static struct attempt *try_with(const struct parts *parts, float clear_lead,
                                const struct lesson *held_out)
{
    struct parts variant = *parts;

    variant.manifest.blend = (struct blend){.clear_lead = clear_lead, .word_gain = 1};
    return trials_run(&variant, METHOD_SR, held_out);
}

void early_exit_choose(struct blend *blend, const struct parts *parts,
                       const struct lesson *held_out)
{
    size_t count = lesson_size(held_out);

    if (count < ENOUGH_TRIALS)
        return;
    g_autofree struct attempt *early = try_with(parts, 0, held_out);
    g_autofree struct attempt *full = try_with(parts, INFINITY, held_out);
    g_autofree uint64_t *changed = g_new(uint64_t, count);
    size_t first_refused = count / TOLERATED_CHANGES + 1;
    size_t change_count = 0;
    double lead_sum = 0;
    double early_sum = 0;
    double full_sum = 0;

    for (uint32_t i = 0; i < count; i++) {
        if (early[i].best != full[i].best)
            changed[change_count++] = rank_make(early[i].evidence.lead, i);
        lead_sum += early[i].evidence.lead;
    }
    float clear = (float)(least_lead * lead_sum / (double)count);
    if (ranks_best(changed, change_count, first_refused) == first_refused)
        clear = MAX(clear, nextafterf(rank_score(changed[first_refused - 1]), INFINITY));

    for (size_t i = 0; i < count; i++) {
        if (early[i].evidence.lead >= clear) {
            early_sum += early[i].evidence.top;
            full_sum += full[i].evidence.top;
        }
    }
    if (early_sum > 0 && full_sum > 0) {
        blend->clear_lead = clear;
        blend->word_gain = (float)(full_sum / early_sum);
    }
}
