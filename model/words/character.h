/* What the segmenter needs to know of a character. ICU is asked once, and the answer is kept. */
#ifndef MODEL_WORDS_CHARACTER_H
#define MODEL_WORDS_CHARACTER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <unicode/unorm2.h>

enum character_class {
    CLASS_BLANK,
    CLASS_MARK,
    CLASS_JOINER,    /* punctuation that may stand inside a word, and is otherwise a mark */
    CLASS_LETTER,    /* or digit, of a script that is written with spaces */
    CLASS_COMBINING, /* goes with the character before it */
    CLASS_HANGUL,
    CLASS_UNSPACED, /* Han, kana, Thai and their like: only a dictionary finds their words */
};

enum character_folding {
    FOLDS_SIMPLY,  /* to `folded`, which is no longer in UTF-8 */
    FOLDS_AWAY,    /* soft hyphens, zero-width characters */
    FOLDS_BY_ICU,  /* to anything else */
    FOLDS_BACKWARD /* together with what comes before it */
};

struct character {
    uint16_t folded;
    uint8_t class : 4;
    uint8_t folding : 4;
    uint8_t plane; /* plus one, so that an empty slot matches nothing */
};

/* A slot for each code point of a plane. Threads that race to fill one store true answers. */
extern _Atomic struct character character_cache[UINT16_MAX + 1];

/* NFKC_Casefold, or NULL when out of memory. It must have succeeded before character_get(). */
const UNormalizer2 *character_normalizer(void);

struct character character_learn(UChar32 code);

static inline struct character character_get(UChar32 code)
{
    struct character known =
        atomic_load_explicit(&character_cache[code & UINT16_MAX], memory_order_relaxed);

    return known.plane == (code >> 16) + 1 ? known : character_learn(code);
}

#endif
