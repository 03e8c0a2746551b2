#include "model/text/segment/scripts.h"

#include <unicode/utf8.h>

#include "model/text/segment/ascii.h"
#include "model/text/segment/character.h"

/* Sets of classes, a bit each. */
enum {
    SPACED_RUN = 1 << CLASS_LETTER | 1 << CLASS_JOINER | 1 << CLASS_COMBINING,
    HANGUL_RUN = 1 << CLASS_HANGUL | 1 << CLASS_COMBINING,
    UNSPACED_RUN = 1 << CLASS_UNSPACED | 1 << CLASS_COMBINING,
};

static enum character_class ascii_class(char byte)
{
    if (ascii_is_alnum(byte))
        return CLASS_LETTER;
    if (byte <= ' ' || byte > '~')
        return CLASS_BLANK;
    /* Hebrew abbreviates with a double quote. */
    return strchr("@_.',;\"", byte) ? CLASS_JOINER : CLASS_MARK;
}

static inline enum character_class read_class(const char *text, size_t *at)
{
    UChar32 code;

    U8_NEXT_UNSAFE(text, *at, code);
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

/* ICU finds the pieces that hold more than ASCII; what lies between them follows our own rule. */
static bool cut_spaced(struct word_list *list, struct breaker *breaker, size_t begin, size_t end)
{
    size_t ascii_begin = begin;

    if (!breaker_start(breaker, list->text + begin, end - begin))
        return false;
    for (size_t length; (length = breaker_next(breaker)) > 0; begin += length) {
        if (ascii_span(list->text + begin, length) == length)
            continue;
        ascii_cut(list, ascii_begin, begin);
        add_spaced_piece(list, begin, begin + length);
        ascii_begin = begin + length;
    }
    ascii_cut(list, ascii_begin, end);
    return true;
}

/* The breaker may cut stray combining marks from their base, and they make no word. */
static void add_syllabic(struct word_list *list, size_t begin, size_t end)
{
    size_t next = begin;

    if (read_class(list->text, &next) != CLASS_COMBINING)
        word_list_add(list, begin, end, WORD_SYLLABIC);
}

static bool cut_unspaced(struct word_list *list, struct breaker *breaker, size_t begin, size_t end)
{
    if (!breaker_start(breaker, list->text + begin, end - begin))
        return false;
    for (size_t length; (length = breaker_next(breaker)) > 0; begin += length)
        add_syllabic(list, begin, begin + length);
    return true;
}

/* Where the ASCII letters and joiners just before `at` begin. */
static size_t spaced_run_begin(const char *text, size_t begin, size_t at)
{
    while (at > begin && (SPACED_RUN >> ascii_class(text[at - 1]) & 1))
        at--;
    return at;
}

bool scripts_cut(struct word_list *list, struct breaker *breaker, size_t begin, size_t end)
{
    const char *text = list->text;
    bool ok = true;

    for (size_t at, next; ok && (at = begin + ascii_span(text + begin, end - begin)) < end;
         begin = next) {
        next = at;
        enum character_class class = read_class(text, &next);
        bool spaced = SPACED_RUN >> class & 1;

        if (spaced)
            at = spaced_run_begin(text, begin, at);
        if (begin < at)
            ascii_cut(list, begin, at);

        if (spaced) {
            next = run_end(text, next, end, SPACED_RUN);
            ok = cut_spaced(list, breaker, at, next);
        } else if (class == CLASS_UNSPACED) {
            next = run_end(text, next, end, UNSPACED_RUN);
            ok = cut_unspaced(list, breaker, at, next);
        } else if (class == CLASS_HANGUL) {
            next = run_end(text, next, end, HANGUL_RUN);
            word_list_add(list, at, next, WORD_SYLLABIC);
        } else if (class == CLASS_MARK) {
            word_list_add_mark(list, at, next);
        }
    }
    ascii_cut(list, begin, end);
    return ok;
}
