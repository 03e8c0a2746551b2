#include "model/score/evidence.h"

void evidence_from_words(struct evidence *evidence, const struct vocabulary *vocabulary,
                         const struct bag *bag)
{
    const float *damped = bag_damped_counts();
    uint32_t one_word = vocabulary->shape.zone_counts[0][ZONE_BODY];
    uint32_t word_count = vocabulary_word_count(vocabulary);
    uint32_t unknown_total = bag->unknown_total;
    uint32_t known_words = 0;
    float prominence = 0;
    float weight = 0;

    for (uint32_t i = 0; i < bag->kind_ends[TERM_WORD]; i++) {
        uint32_t word = entry_column(bag->entries[i]);
        uint32_t amount = entry_amount(bag->entries[i]);
        /* Once in billions of look-ups, a word's key finds another kind of term. */
        struct word_profile profile =
            word < word_count ? vocabulary->profiles[word] : (struct word_profile){0};
        float word_weight = damped[amount] * (float)profile.rarity;

        weight += word_weight;
        prominence += word_weight * (float)profile.prominence;
        known_words += profile.rarity > 0;
        unknown_total += profile.rarity > 0 ? 0 : amount;
    }
    weight += (float)unknown_total / (float)one_word * damped[one_word] * UINT8_MAX;
    evidence->known_words = known_words;
    evidence->known_share =
        bag->word_total > 0 ? 1 - (float)unknown_total / (float)bag->word_total : 1;
    evidence->topicality = weight > 0 ? prominence / weight / UINT8_MAX : 0;
}
