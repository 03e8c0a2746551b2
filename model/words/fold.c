#include "model/words/fold.h"

#include <unicode/ustring.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "model/text/charset.h"
#include "model/words/character.h"

enum {
    CLUSTER_UNITS = (1 + MARK_RUN_LIMIT) * U16_MAX_LENGTH,
    FOLDED_CLUSTER_UNITS = 4 * CLUSTER_UNITS,
};

/* The output always has room for the unread input, should that not grow. */
struct folding {
    const char *input;
    size_t at, length;
    char *output;
    size_t used, limit;
    unsigned notes;
};

size_t fold_limit(size_t length)
{
    return length + length / 8 + 256;
}

static inline UChar32 read_code(const struct folding *fold, size_t *at)
{
    UChar32 code;

    U8_NEXT_OR_FFFD(fold->input, *at, fold->length, code);
    return code;
}

static void fold_ascii(struct folding *fold)
{
    const char *restrict input = fold->input + fold->at;
    char *restrict output = fold->output + fold->used;
    size_t length = ascii_length(input, fold->length - fold->at);

    for (size_t i = 0; i < length; i++)
        output[i] = (char)(input[i] | ((unsigned char)(input[i] - 'A') < 26 ? 'a' - 'A' : 0));
    fold->at += length;
    fold->used += length;
}

/* Reads the characters that fold together with the one before them. Returns the new count. */
static int32_t read_marks(struct folding *fold, UChar *cluster, int32_t count)
{
    size_t marks = 0;

    for (size_t next = fold->at; next < fold->length; fold->at = next) {
        UChar32 code = read_code(fold, &next);
        enum character_folding folding = character_get(code).folding;

        if (folding == FOLDS_AWAY)
            continue;
        if (folding != FOLDS_BACKWARD)
            break;
        if (++marks > MARK_RUN_LIMIT)
            fold->notes |= NOTE_MARK_LIMIT;
        else
            U16_APPEND_UNSAFE(cluster, count, code);
    }
    return count;
}

/* Has ICU fold `base` (0 for none) with the marks that come next in the input. */
static void fold_cluster(struct folding *fold, UChar32 base)
{
    UChar cluster[CLUSTER_UNITS], folded[FOLDED_CLUSTER_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0, written = 0;

    if (base != 0)
        U16_APPEND_UNSAFE(cluster, count, base);
    count = read_marks(fold, cluster, count);
    count = unorm2_normalize(character_normalizer(), cluster, count, folded, FOLDED_CLUSTER_UNITS,
                             &status);

    size_t room = fold->limit - fold->used - (fold->length - fold->at);
    u_strToUTF8(fold->output + fold->used, (int32_t)room, &written, folded, count, &status);
    if (U_SUCCESS(status)) {
        fold->used += (size_t)written;
    } else {
        fold->output[fold->used++] = ' ';
        fold->notes |= NOTE_TEXT_LIMIT;
    }
}

/* Removes the last character from the output and returns it, or 0 if there is none. */
static UChar32 take_back(struct folding *fold)
{
    UChar32 code = 0;

    if (fold->used > 0)
        U8_PREV_UNSAFE(fold->output, fold->used, code);
    return code;
}

/* Skips spaces and quoting, and counts the quoting. */
static size_t skip_margin(const struct folding *fold, size_t *at)
{
    size_t depth = 0;

    for (size_t next = *at; next < fold->length; *at = next) {
        UChar32 code = read_code(fold, &next);

        if (code == '>' || code == 0xFF1E)
            depth++;
        else if (code != ' ' && code != '\t')
            break;
    }
    return depth;
}

/* After an unspaced character: skips a line break if the next line carries on with more. */
static void skip_wrap(struct folding *fold)
{
    size_t at = fold->at;

    while (at < fold->length && fold->input[at] == ' ')
        at++;
    if (at == fold->length || fold->input[at++] != '\n')
        return;

    const char *previous_break = memrchr(fold->input, '\n', fold->at);
    size_t line = previous_break ? (size_t)(previous_break + 1 - fold->input) : 0;
    if (skip_margin(fold, &at) != skip_margin(fold, &line) || at == fold->length)
        return;

    size_t next = at;
    if (character_get(read_code(fold, &next)).class == CLASS_UNSPACED)
        fold->at = at;
}

/* Folds up to the next ASCII byte. Returns the class of the last character that left a trace. */
static enum character_class fold_beyond_ascii(struct folding *fold)
{
    enum character_class last = CLASS_BLANK;

    while (fold->at < fold->length && !U8_IS_SINGLE(fold->input[fold->at])) {
        size_t next = fold->at;
        UChar32 code = read_code(fold, &next);
        struct character character = character_get(code);

        if (character.folding == FOLDS_SIMPLY) {
            char *output = fold->output;
            size_t used = fold->used;
            U8_APPEND_UNSAFE(output, used, character.folded);
            fold->used = used;
            fold->at = next;
        } else if (character.folding == FOLDS_BY_ICU) {
            fold->at = next;
            fold_cluster(fold, code);
        } else if (character.folding == FOLDS_BACKWARD) {
            fold_cluster(fold, take_back(fold));
        } else {
            fold->at = next;
            continue;
        }
        last = character.class;
    }
    return last;
}

bool fold_text(struct text_span text, bool rejoin_lines, char **output, unsigned *notes)
{
    struct folding fold = {
        .input = text.data,
        .length = text.length,
        .output = *output,
        .limit = fold_limit(text.length),
    };

    fold_ascii(&fold);
    if (fold.at < fold.length && !character_normalizer())
        return false;
    while (fold.at < fold.length) {
        if (fold_beyond_ascii(&fold) == CLASS_UNSPACED && rejoin_lines)
            skip_wrap(&fold);
        fold_ascii(&fold);
    }
    *output += fold.used;
    *notes |= fold.notes;
    return true;
}
