#include "trainer/fit/exits.h"

#include <math.h>

#include "model/base/ranking.h"
#include "trainer/fit/predictions.h"

enum {
    ENOUGH_PREDICTIONS = 300,
    /* An exit may cost one right answer in this many, net of those that it gains. */
    TOLERATED_LOSS = 1000,
    /* A shorter message needs all its terms, and they cost little. */
    EXIT_WORDS = 40,
};

/*
 * Of the mean lead. Below it, the rest matters to confidence even where the winner stays. Mail with
 * dates drifts, so that its later leads mean less than the held-out ones did.
 */
static double least_lead(const struct corpus *corpus)
{
    return corpus->dated ? 0.9 : 0.35;
}

static struct prediction *predict_with(const struct model_data *data, struct blend blend,
                                       float opening_lead, const struct dataset *held_out)
{
    struct model_data variant = *data;

    variant.manifest.blend = blend;
    variant.manifest.blend.solver_weight = 0;
    variant.manifest.opening_lead = opening_lead;
    return predict(&variant, METHOD_SR, held_out);
}

/* The least lead down to which the early answers are right about as often as the full ones. */
static float clear_lead(const struct prediction *early, const struct prediction *full, size_t count,
                        const struct dataset *held_out)
{
    const int tolerated = (int)((dataset_size(held_out) + TOLERATED_LOSS / 2) / TOLERATED_LOSS);
    g_autofree uint64_t *changed = g_new(uint64_t, count);
    size_t change_count = 0;
    double lead_sum = 0;
    int loss = 0;

    for (uint32_t i = 0; i < count; i++) {
        float lead = fabsf(early[i].evidence.lead); /* negative where "none" wins */

        if ((early[i].margin > 0) != (full[i].margin > 0))
            changed[change_count++] = rank_make(lead, i);
        lead_sum += lead;
    }
    float least = (float)(least_lead(held_out->corpus) * lead_sum / (double)count);
    ranks_best(changed, change_count, change_count);
    for (size_t i = 0; i < change_count; i++) {
        loss += full[rank_item(changed[i])].margin > 0 ? 1 : -1;
        if (loss > tolerated)
            return MAX(least, nextafterf(rank_score(changed[i]), INFINITY));
    }
    return least;
}

static void choose_word_exit(struct model_data *data, const struct dataset *held_out)
{
    size_t count = dataset_size(held_out);
    g_autofree struct prediction *early =
        predict_with(data, (struct blend){.word_gain = 1}, 0, held_out);
    g_autofree struct prediction *full =
        predict_with(data, (struct blend){.clear_lead = INFINITY}, 0, held_out);
    float clear = clear_lead(early, full, count, held_out);
    double early_sum = 0;
    double full_sum = 0;

    for (size_t i = 0; i < count; i++) {
        if (early[i].evidence.lead >= clear) {
            early_sum += early[i].evidence.top;
            full_sum += full[i].evidence.top;
        }
    }
    if (early_sum > 0 && full_sum > 0) {
        data->manifest.blend.clear_lead = clear;
        data->manifest.blend.word_gain = (float)(full_sum / early_sum);
    }
}

static void choose_opening_exit(struct model_data *data, const struct dataset *held_out)
{
    struct dataset long_mail = {held_out->corpus, held_out->bags,
                                g_array_new(false, false, sizeof(uint32_t))};

    for (size_t i = 0; i < dataset_size(held_out); i++) {
        uint32_t example = dataset_index(held_out, i);

        if (held_out->bags->openings[example].entries != NULL)
            g_array_append_val(long_mail.examples, example);
    }
    if (dataset_size(&long_mail) >= ENOUGH_PREDICTIONS / 3) {
        g_autofree struct prediction *early =
            predict_with(data, data->manifest.blend, FLT_MIN, &long_mail);
        g_autofree struct prediction *full =
            predict_with(data, data->manifest.blend, 0, &long_mail);

        data->manifest.opening_lead = clear_lead(early, full, dataset_size(&long_mail), held_out);
    }
    dataset_release(&long_mail);
}

void exits_choose(struct model_data *data, const struct dataset *held_out)
{
    if (dataset_size(held_out) < ENOUGH_PREDICTIONS)
        return;
    data->manifest.exit_words = EXIT_WORDS;
    choose_word_exit(data, held_out);
    choose_opening_exit(data, held_out);
}
