#include "trainer/corpus/sketch.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

enum {
    BAND_ROWS = 5,
    ROWS = SKETCH_BANDS * BAND_ROWS,
    SAMPLED_PAIRS = 64, /* about this many of a long message's pairs are looked at */
};

static bool has_digit(const struct words *words, const struct word *word)
{
    bool found = false;

    for (size_t i = 0; i < word->length; i++)
        found |= (unsigned)(words->text[word->offset + i] - '0') < 10;
    return found;
}

struct sketch sketch_of(const struct words *words)
{
    const uint64_t factor = 0x9e3779b97f4a7c15U;
    uint64_t sampled_below = UINT64_MAX / MAX(words->count / SAMPLED_PAIRS, 1);
    uint64_t previous = 0;
    uint32_t least[ROWS];
    struct sketch sketch;

    memset(least, UINT8_MAX, sizeof(least));
    for (const struct word *word = words->list; word < words->list + words->count; word++) {
        if (word->kind == WORD_MARK || word->zone == ZONE_HEADERS)
            continue;
        uint64_t hash = has_digit(words, word) ? factor : word->hash;
        uint64_t pair = previous * factor + hash;
        bool sampled = previous != 0 && pair <= sampled_below;

        previous = hash;
        for (size_t row = 0; row < ROWS && sampled; row++)
            least[row] = MIN(least[row], (uint32_t)((pair ^ (row + 1) * factor) * factor >> 32));
    }
    /* Messages without a pair are not all alike. */
    uint64_t seed = least[0] == UINT32_MAX ? previous : 0;
    for (size_t band = 0; band < SKETCH_BANDS; band++)
        sketch.bands[band] = (uint32_t)XXH3_64bits_withSeed(least + band * BAND_ROWS,
                                                            BAND_ROWS * sizeof(*least), seed);
    return sketch;
}
