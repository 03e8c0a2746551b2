#include "model/words/scripts.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "model/text/charset.h"
#include "model/words/ascii.h"
#include "model/words/character.h"

/* Sets of classes, a bit each. */
enum {
    SPACED_RUN = 1 << CLASS_LETTER | 1 << CLASS_JOINER | 1 << CLASS_COMBINING,
    UNSPACED_RUN = 1 << CLASS_UNSPACED | 1 << CLASS_COMBINING,
    HANGUL_RUN = 1 << CLASS_HANGUL | 1 << CLASS_COMBINING,
};

enum {
    /*
     * Ends each run. ICU sets up its dictionary search anew after every space or mark, which is a
     * sixth of its time. This radical counts as Han but is in no word, so one search serves all.
     */
    BREAKER_RUN_END = 0x2E80
};

/* Makes room for the runs in `length` bytes of UTF-8. */
static bool breaker_reset(struct breaker *breaker, size_t length)
{
    breaker->count = breaker->at = breaker->next_break = 0;
    if (!buffer_reserve(&breaker->memory, (length + 1) * sizeof(UChar)))
        return false;
    breaker->units = (void *)breaker->memory.data;
    return true;
}

static inline void breaker_put(struct breaker *breaker, UChar32 code)
{
    U16_APPEND_UNSAFE(breaker->units, breaker->count, code);
}

static bool breaker_start(struct breaker *breaker)
{
    UErrorCode status = U_ZERO_ERROR;

    if (!breaker->iterator)
        breaker->iterator = ubrk_open(UBRK_WORD, "", NULL, 0, &status);
    if (U_SUCCESS(status))
        ubrk_setText(breaker->iterator, breaker->units, breaker->count, &status);
    return U_SUCCESS(status);
}

/* The length in UTF-8 of the next piece, or 0 at the end of a run. */
static size_t breaker_next(struct breaker *breaker)
{
    const UChar *units = breaker->units;
    int32_t at = breaker->at;
    size_t length = 0;

    if (at == breaker->next_break) {
        int32_t found = ubrk_next(breaker->iterator);
        breaker->next_break = found == UBRK_DONE ? breaker->count : found;
    }
    for (; at < breaker->next_break && units[at] != BREAKER_RUN_END; at++)
        length += 1 + (units[at] >= 0x80) + (units[at] >= 0x800 && !U16_IS_SURROGATE(units[at]));
    breaker->at = length > 0 ? at : at + 1;
    return length;
}

void breaker_close(struct breaker *breaker)
{
    if (breaker->iterator)
        ubrk_close(breaker->iterator);
    buffer_free(&breaker->memory);
}

static enum character_class ascii_class(char byte)
{
    if (ascii_is_alnum(byte))
        return CLASS_LETTER;
    if (byte <= ' ' || byte > '~')
        return CLASS_BLANK;
    /* Hebrew abbreviates with a double quote. */
    return strchr("@_.',;\"", byte) ? CLASS_JOINER : CLASS_MARK;
}

static inline UChar32 read_code(const char *text, size_t *at)
{
    UChar32 code;

    U8_NEXT_UNSAFE(text, *at, code);
    return code;
}

static inline enum character_class read_class(const char *text, size_t *at)
{
    UChar32 code = read_code(text, at);

    return code < 0x80 ? ascii_class((char)code) : character_get(code).class;
}

static size_t run_end(const char *text, size_t at, size_t end, unsigned classes)
{
    size_t next = at;

    while (at < end && (classes >> read_class(text, &next) & 1))
        at = next;
    return at;
}

/* A piece that is not all ASCII: one word if it has a letter, and otherwise marks. */
static void add_spaced_piece(struct word_list *list, size_t begin, size_t end)
{
    if (run_end(list->text, begin, end, SPACED_RUN & ~(1U << CLASS_LETTER)) < end) {
        word_list_add(list, begin, end, WORD_SPACED);
        return;
    }
    for (size_t next = begin; begin < end; begin = next) {
        if (read_class(list->text, &next) == CLASS_JOINER)
            word_list_add_mark(list, begin, next);
    }
}

static bool load_spaced(struct breaker *breaker, const char *text, size_t at, size_t end)
{
    if (!breaker_reset(breaker, end - at))
        return false;
    while (at < end) {
        UChar32 code = read_code(text, &at);
        /* Only some versions of ICU take '@' for a letter, as our rule for ASCII does. */
        breaker_put(breaker, code == '@' ? 'a' : code);
    }
    breaker_put(breaker, BREAKER_RUN_END);
    return breaker_start(breaker);
}

/* ICU finds the pieces that hold more than ASCII; what lies between them follows our own rule. */
static bool cut_spaced(struct word_list *list, struct breaker *breaker, size_t begin, size_t end)
{
    size_t ascii_begin = begin;

    if (!load_spaced(breaker, list->text, begin, end))
        return false;
    for (size_t length; (length = breaker_next(breaker)) > 0; begin += length) {
        if (ascii_length(list->text + begin, length) == length)
            continue;
        ascii_cut(list, ascii_begin, begin);
        add_spaced_piece(list, begin, begin + length);
        ascii_begin = begin + length;
    }
    ascii_cut(list, ascii_begin, end);
    return true;
}

/* Gives the breaker all the unspaced runs at once. Each begins with a character of that class. */
static bool load_unspaced(struct breaker *breaker, const char *text, size_t at, size_t end)
{
    bool in_run = false;

    if (!breaker_reset(breaker, end - at))
        return false;
    while (at < end) {
        UChar32 code = read_code(text, &at);
        enum character_class class = code < 0x80 ? CLASS_BLANK : character_get(code).class;

        if (class == CLASS_UNSPACED || (class == CLASS_COMBINING && in_run)) {
            breaker_put(breaker, code);
            in_run = true;
        } else if (in_run) {
            breaker_put(breaker, BREAKER_RUN_END);
            in_run = false;
        }
    }
    if (in_run)
        breaker_put(breaker, BREAKER_RUN_END);
    return breaker_start(breaker);
}

/* Adds the words of the breaker's next run, which begins at `at`, and returns its end. */
static size_t cut_unspaced(struct word_list *list, struct breaker *breaker, size_t at)
{
    for (size_t length; (length = breaker_next(breaker)) > 0; at += length) {
        size_t next = at;

        /* The dictionary may cut a combining mark from its base, and alone it is no word. */
        if (read_class(list->text, &next) == CLASS_UNSPACED)
            word_list_add(list, at, at + length, WORD_SYLLABIC);
    }
    return at;
}

/* Where the ASCII letters and joiners just before `at` begin. */
static size_t spaced_run_begin(const char *text, size_t begin, size_t at)
{
    while (at > begin && (SPACED_RUN >> ascii_class(text[at - 1]) & 1))
        at--;
    return at;
}

bool scripts_cut(struct word_list *list, struct breakers *breakers, size_t begin, size_t end)
{
    const char *text = list->text;
    bool unspaced_loaded = false;
    size_t at;

    while ((at = begin + ascii_length(text + begin, end - begin)) < end) {
        size_t next = at;
        enum character_class class = read_class(text, &next);
        bool spaced = SPACED_RUN >> class & 1;

        if (spaced)
            at = spaced_run_begin(text, begin, at);
        if (begin < at)
            ascii_cut(list, begin, at);

        if (spaced) {
            next = run_end(text, next, end, SPACED_RUN);
            if (!cut_spaced(list, &breakers->spaced, at, next))
                return false;
        } else if (class == CLASS_UNSPACED && list->skims) {
            size_t most = at + WORD_LENGTH_MAX - U8_MAX_LENGTH;

            next = run_end(text, next, most < end ? most : end, UNSPACED_RUN);
            word_list_add(list, at, next, WORD_SYLLABIC);
        } else if (class == CLASS_UNSPACED) {
            if (!unspaced_loaded && !load_unspaced(&breakers->unspaced, text, at, end))
                return false;
            unspaced_loaded = true;
            next = cut_unspaced(list, &breakers->unspaced, at);
        } else if (class == CLASS_HANGUL) {
            next = run_end(text, next, end, HANGUL_RUN);
            word_list_add(list, at, next, WORD_SYLLABIC);
        } else if (class == CLASS_MARK) {
            word_list_add_mark(list, at, next);
        }
        begin = next;
    }
    ascii_cut(list, begin, end);
    return true;
}

size_t scripts_pass_unspaced(const char *text, size_t at, size_t end, size_t count)
{
    while (count > 0 && at < end) {
        if (U8_IS_SINGLE(text[at]))
            at += ascii_length(text + at, end - at);
        else
            count -= read_class(text, &at) == CLASS_UNSPACED;
    }
    return at;
}

size_t scripts_find_gap(const char *text, size_t at, size_t end)
{
    while (at < end && U8_IS_TRAIL(text[at]))
        at++;
    while (at < end) {
        enum character_class class = read_class(text, &at);

        if (class == CLASS_BLANK || class == CLASS_MARK)
            return at;
    }
    return end;
}
