#include "trainer/fit/profiles.h"

#include <math.h>

static void raise_prominence(struct word_profile *profiles, size_t word_count,
                             const struct bag *bag, float *values)
{
    const float *damped = bag_damped_counts();
    size_t size = bag->kind_ends[TERM_WORD];
    float square = 0;

    for (size_t i = 0; i < size; i++) {
        uint32_t word = entry_column(bag->entries[i]);

        values[i] = word < word_count
                        ? damped[entry_amount(bag->entries[i])] * (float)profiles[word].rarity
                        : 0;
        square += values[i] * values[i];
    }
    float scale = UINT8_MAX / sqrtf(MAX(square, 1));
    for (size_t i = 0; i < size; i++) {
        if (values[i] > 0) {
            uint8_t *prominence = &profiles[entry_column(bag->entries[i])].prominence;

            *prominence = MAX(*prominence, (uint8_t)(values[i] * scale + 0.5F));
        }
    }
}

struct word_profile *profiles_make(const struct lesson *lesson, size_t word_count,
                                   const struct term_statistics *statistics)
{
    struct word_profile *profiles = g_new0(struct word_profile, word_count);
    g_autofree float *values = g_new(float, lesson->bags->largest + 1);

    for (size_t word = 0; word < word_count; word++) {
        float rarity = expf(statistics->log_idf[word] - statistics->highest_log_idf);

        if (statistics->messages[word] > 0)
            profiles[word].rarity = (uint8_t)CLAMP(rarity * UINT8_MAX, 1, UINT8_MAX);
    }
    for (size_t i = 0; i < lesson_size(lesson); i++)
        raise_prominence(profiles, word_count, lesson_bag(lesson, i), values);
    return profiles;
}
