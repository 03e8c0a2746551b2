#include "trainer/cli/context_share.h"

#include <glib.h>
#include <math.h>

static int part_of(int feature)
{
    if (feature >= FEATURE_CLUES)
        return feature - FEATURE_CLUES;
    if (feature == FEATURE_SENDER_SEEN)
        return CLUE_SENDER;
    return feature >= FEATURE_LATELY ? PART_LATELY : PART_TABLE;
}

static int lean(struct history found, int winner, int rival)
{
    int difference = 0;

    for (const struct history_entry *entry = found.entries; found.count-- > 0; entry++)
        difference += entry->share * ((entry->label == winner) - (entry->label == rival));
    return ABS(difference);
}

void context_share_measure(const struct model_data *data, const struct scorer *full,
                           const struct scorer *bare, int winner, int rival,
                           struct context_share *share_r)
{
    const float *weights = data->manifest.stack_weights;
    /* The context's table has rows for words too: what it says of them alone is the text's. */
    float text_weights[STACK_FEATURES] = {0};

    *share_r = (struct context_share){0};
    for (int i = 0; i < STACK_FEATURES; i++) {
        text_weights[i] = i < FEATURE_LATELY ? weights[i] : 0;
        float text = text_weights[i] * (bare->features[winner][i] - bare->features[rival][i]);

        share_r->text += text;
        share_r->parts[part_of(i)] +=
            weights[i] * (full->features[winner][i] - full->features[rival][i]) - text;
    }
    stack_probabilities(text_weights, bare->features[0], manifest_class_count(&data->manifest),
                        share_r->text_alone);

    float total = fabsf(share_r->text) + FLT_MIN;
    for (int part = 0; part < CONTEXT_PARTS; part++)
        total += fabsf(share_r->parts[part]);
    share_r->text /= total;
    for (int part = 0; part < CONTEXT_PARTS; part++)
        share_r->parts[part] /= total;

    for (size_t i = 0; i < full->recollection_count; i++) {
        const struct recollection *key = &full->recollections[i];
        struct history *kept = &share_r->recalled[key->clue];

        if (lean(key->found, winner, rival) >= lean(*kept, winner, rival))
            *kept = key->found;
    }
}
