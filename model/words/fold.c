#include "model/words/fold.h"

#include <unicode/ustring.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "model/words/ascii.h"
#include "model/words/character.h"

enum {
    CLUSTER_UNITS = (1 + MARK_RUN_LIMIT) * U16_MAX_LENGTH,
    FOLDED_CLUSTER_UNITS = 4 * CLUSTER_UNITS,
};

/* The output always has room for the unread input, should that not grow. */
struct folder {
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

static inline UChar32 read_code(const struct folder *folder, size_t *at)
{
    UChar32 code;

    U8_NEXT_OR_FFFD(folder->input, *at, folder->length, code);
    return code;
}

static void fold_ascii(struct folder *folder)
{
    const char *restrict input = folder->input + folder->at;
    char *restrict output = folder->output + folder->used;
    size_t length = ascii_span(input, folder->length - folder->at);

    for (size_t i = 0; i < length; i++)
        output[i] = (char)(input[i] | ((unsigned char)(input[i] - 'A') < 26 ? 'a' - 'A' : 0));
    folder->at += length;
    folder->used += length;
}

/* Reads the characters that fold together with the one before them. Returns the new count. */
static int32_t read_marks(struct folder *folder, UChar *cluster, int32_t count)
{
    size_t marks = 0;

    for (size_t next = folder->at; next < folder->length; folder->at = next) {
        UChar32 code = read_code(folder, &next);
        enum character_folding folding = character_get(code).folding;

        if (folding == FOLDS_AWAY)
            continue;
        if (folding != FOLDS_BACKWARD)
            break;
        if (++marks > MARK_RUN_LIMIT)
            folder->notes |= NOTE_MARK_LIMIT;
        else
            U16_APPEND_UNSAFE(cluster, count, code);
    }
    return count;
}

/* Has ICU fold `base` (0 for none) with the marks that come next in the input. */
static void fold_cluster(struct folder *folder, UChar32 base)
{
    UChar cluster[CLUSTER_UNITS], folded[FOLDED_CLUSTER_UNITS];
    UErrorCode status = U_ZERO_ERROR;
    int32_t count = 0, written = 0;

    if (base != 0)
        U16_APPEND_UNSAFE(cluster, count, base);
    count = read_marks(folder, cluster, count);
    count = unorm2_normalize(character_normalizer(), cluster, count, folded, FOLDED_CLUSTER_UNITS,
                             &status);

    size_t room = folder->limit - folder->used - (folder->length - folder->at);
    u_strToUTF8(folder->output + folder->used, (int32_t)room, &written, folded, count, &status);
    if (U_SUCCESS(status)) {
        folder->used += (size_t)written;
    } else {
        folder->output[folder->used++] = ' ';
        folder->notes |= NOTE_TEXT_LIMIT;
    }
}

/* Removes the last character from the output and returns it, or 0 if there is none. */
static UChar32 take_back(struct folder *folder)
{
    UChar32 code = 0;

    if (folder->used > 0)
        U8_PREV_UNSAFE(folder->output, folder->used, code);
    return code;
}

/* Skips spaces and quoting, and counts the quoting. */
static size_t skip_margin(const struct folder *folder, size_t *at)
{
    size_t depth = 0;

    for (size_t next = *at; next < folder->length; *at = next) {
        UChar32 code = read_code(folder, &next);

        if (code == '>' || code == 0xFF1E)
            depth++;
        else if (code != ' ' && code != '\t')
            break;
    }
    return depth;
}

/* After an unspaced character: skips a line break if the next line carries on with more. */
static void skip_wrap(struct folder *folder)
{
    size_t at = folder->at;

    while (at < folder->length && folder->input[at] == ' ')
        at++;
    if (at == folder->length || folder->input[at++] != '\n')
        return;

    const char *previous_break = memrchr(folder->input, '\n', folder->at);
    size_t line = previous_break ? (size_t)(previous_break + 1 - folder->input) : 0;
    if (skip_margin(folder, &at) != skip_margin(folder, &line) || at == folder->length)
        return;

    size_t next = at;
    if (character_get(read_code(folder, &next)).class == CLASS_UNSPACED)
        folder->at = at;
}

/* Folds up to the next ASCII byte. Returns the class of the last character that left a trace. */
static enum character_class fold_beyond_ascii(struct folder *folder)
{
    enum character_class last = CLASS_BLANK;

    while (folder->at < folder->length && !U8_IS_SINGLE(folder->input[folder->at])) {
        size_t next = folder->at;
        UChar32 code = read_code(folder, &next);
        struct character character = character_get(code);

        if (character.folding == FOLDS_SIMPLY) {
            char *output = folder->output;
            size_t used = folder->used;
            U8_APPEND_UNSAFE(output, used, character.folded);
            folder->used = used;
            folder->at = next;
        } else if (character.folding == FOLDS_BY_ICU) {
            folder->at = next;
            fold_cluster(folder, code);
        } else if (character.folding == FOLDS_BACKWARD) {
            fold_cluster(folder, take_back(folder));
        } else {
            folder->at = next;
            continue;
        }
        last = character.class;
    }
    return last;
}

bool fold_text(struct text_span text, bool rejoin_lines, char **output, unsigned *notes)
{
    struct folder folder = {
        .input = text.data,
        .length = text.length,
        .output = *output,
        .limit = fold_limit(text.length),
    };

    fold_ascii(&folder);
    if (folder.at < folder.length && !character_normalizer())
        return false;
    while (folder.at < folder.length) {
        if (fold_beyond_ascii(&folder) == CLASS_UNSPACED && rejoin_lines)
            skip_wrap(&folder);
        fold_ascii(&folder);
    }
    *output += folder.used;
    *notes |= folder.notes;
    return true;
}
