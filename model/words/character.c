#include "model/words/character.h"

#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

_Atomic struct character character_cache[UINT16_MAX + 1];

const UNormalizer2 *character_normalizer(void)
{
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *normalizer = unorm2_getNFKCCasefoldInstance(&status);

    return U_SUCCESS(status) ? normalizer : NULL;
}

static bool is_han_or_kana(UChar32 code)
{
    return uscript_hasScript(code, USCRIPT_HAN) || uscript_hasScript(code, USCRIPT_HIRAGANA) ||
           uscript_hasScript(code, USCRIPT_KATAKANA);
}

static bool may_join(UChar32 code)
{
    int32_t role = u_getIntPropertyValue(code, UCHAR_WORD_BREAK);

    return role == U_WB_MIDLETTER || role == U_WB_MIDNUM || role == U_WB_MIDNUMLET ||
           role == U_WB_EXTENDNUMLET || role == U_WB_ALETTER;
}

static enum character_class class_of(UChar32 code)
{
    uint32_t category = U_GET_GC_MASK(code);

    if (category & (U_GC_P_MASK | U_GC_S_MASK))
        return may_join(code) ? CLASS_JOINER : CLASS_MARK;
    if (!(category & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)))
        return CLASS_BLANK;
    if (u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT)
        return CLASS_UNSPACED;
    if (category & U_GC_M_MASK)
        return CLASS_COMBINING;
    if (is_han_or_kana(code))
        return CLASS_UNSPACED;
    return uscript_hasScript(code, USCRIPT_HANGUL) ? CLASS_HANGUL : CLASS_LETTER;
}

/* Where we depart from NFKC_Casefold: the character that `code` becomes, or 0. */
static UChar own_folding(UChar32 code)
{
    switch (code) {
    case 0x00B4: /* apostrophes, and what is typed for them */
    case 0x02BC:
    case 0x2018:
    case 0x2019:
        return '\'';
    case 0xFFFD: /* a byte that did not decode */
        return ' ';
    case 0x0E33: /* Thai and Lao letters that NFKC splits, but ICU's dictionaries spell whole */
    case 0x0EB3:
    case 0x0EDC:
    case 0x0EDD:
        return (UChar)code;
    default:
        return 0;
    }
}

static enum character_folding folding_of(UChar32 code, UChar *folded_r)
{
    const UNormalizer2 *normalizer = character_normalizer();
    UErrorCode status = U_ZERO_ERROR;
    UChar units[U16_MAX_LENGTH];
    int32_t count = 0;

    *folded_r = own_folding(code);
    if (*folded_r != 0)
        return FOLDS_SIMPLY;

    U16_APPEND_UNSAFE(units, count, code);
    int32_t length = unorm2_normalize(normalizer, units, count, folded_r, 1, &status);
    if (length == 0)
        return FOLDS_AWAY;
    if (!unorm2_hasBoundaryBefore(normalizer, code))
        return FOLDS_BACKWARD;
    return length == 1 && U8_LENGTH(*folded_r) <= U8_LENGTH(code) ? FOLDS_SIMPLY : FOLDS_BY_ICU;
}

struct character character_learn(UChar32 code)
{
    UChar folded;
    enum character_folding folding = folding_of(code, &folded);
    struct character learnt = {
        .folded = folded,
        .class = class_of(code),
        .folding = folding,
        .plane = (uint8_t)((code >> 16) + 1),
    };

    atomic_store_explicit(&character_cache[code & UINT16_MAX], learnt, memory_order_relaxed);
    return learnt;
}
