/*
 * The text is read in windows of 64 bytes, each turned into masks with a bit per byte. The rule is
 * then a few shifts, and the loop over words has no branch that depends on the text. Only two
 * comparisons are written per instruction set; the scanner is compiled once around each pair.
 */
#include "model/words/ascii.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

enum {
    WINDOW = 64
};

/* Which bytes of a window lie in [low, high]. */
typedef uint64_t range_test(const char *window, char low, char high);
/* Which bytes of a window equal the byte before them. */
typedef uint64_t repeat_test(const char *window);

struct masks {
    uint64_t word;
    uint64_t glue; /* '@' and '_' */
    uint64_t mark;
};

INLINE uint64_t is_letter(char byte)
{
    return (uint64_t)((unsigned char)(byte - 'a') < 26) | (byte == '@');
}

INLINE uint64_t is_digit(char byte)
{
    return (unsigned char)(byte - '0') < 10;
}

/* The bytes whose neighbours are both in `set`, given whether those just outside the window are. */
INLINE uint64_t flanked(uint64_t set, uint64_t before, uint64_t after)
{
    return (set << 1 | before) & (set >> 1 | after << (WINDOW - 1));
}

INLINE struct masks read_window(const char *window, size_t left, range_test *in,
                                repeat_test *repeats)
{
    uint64_t wanted = left < WINDOW ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
    uint64_t at_sign = in(window, '@', '@');
    uint64_t glue = in(window, '_', '_') | at_sign;
    uint64_t letter = in(window, 'a', 'z') | at_sign;
    uint64_t digit = in(window, '0', '9');
    uint64_t period = in(window, '.', '.') | in(window, '\'', '\'');
    uint64_t comma = in(window, ',', ',') | in(window, ';', ';');

    uint64_t word = letter | digit | glue;
    word |= period & flanked(letter, is_letter(window[-1]), is_letter(window[WINDOW]));
    word |= (period | comma) & flanked(digit, is_digit(window[-1]), is_digit(window[WINDOW]));
    uint64_t mark = in(window, '!', '~') & ~word & ~repeats(window);
    return (struct masks){.word = word & wanted, .glue = glue, .mark = mark & wanted};
}

/* A run of word bytes that is long, or that may be only a rule such as "_____". */
static void add_unusual(struct word_list *list, size_t begin, size_t end)
{
    for (size_t at = begin; at < end; at++) {
        if (ascii_is_alnum(list->text[at])) {
            word_list_add(list, begin, end, WORD_ASCII);
            return;
        }
    }
    for (size_t at = begin; at < end; at++)
        word_list_add_mark(list, at, at + 1);
}

INLINE void add_window(struct word_list *list, size_t window, struct masks masks)
{
    uint64_t firsts = (masks.word & ~(masks.word << 1)) | masks.mark;
    uint64_t lasts = (masks.word & ~(masks.word >> 1)) | masks.mark;
    const char *text = list->text;
    uint8_t zone = (uint8_t)list->zone;
    struct word *next = list->next;

    for (; firsts != 0; firsts &= firsts - 1, lasts &= lasts - 1) {
        size_t first = (size_t)__builtin_ctzll(firsts);
        size_t length = (size_t)__builtin_ctzll(lasts) + 1 - first;
        size_t begin = window + first;

        if (__builtin_expect(length > SHORT_WORD_MAX || (masks.glue >> first & 1), 0)) {
            list->next = next;
            add_unusual(list, begin, begin + length);
            next = list->next;
            continue;
        }
        *next++ = (struct word){
            .hash = short_word_hash(text + begin, length),
            .offset = (uint32_t)begin,
            .length = (uint8_t)length,
            .kind = masks.mark >> first & 1 ? WORD_MARK : WORD_ASCII,
            .zone = zone,
        };
    }
    list->next = next;
}

INLINE void cut(struct word_list *list, size_t at, size_t end, range_test *in, repeat_test *repeats)
{
    while (at < end) {
        struct masks masks = read_window(list->text + at, end - at, in, repeats);

        if (masks.word == UINT64_MAX) {
            size_t begin = at;
            while (masks.word == UINT64_MAX) {
                at += WINDOW;
                masks = read_window(list->text + at, end - at, in, repeats);
            }
            at += (size_t)__builtin_ctzll(~masks.word);
            add_unusual(list, begin, at);
            continue;
        }
        /* A word that touches the window's end may go on, so it opens the next window. */
        size_t unfinished = (size_t)__builtin_clzll(~masks.word);
        masks.word &= UINT64_MAX >> unfinished;
        add_window(list, at, masks);
        at += WINDOW - unfinished;
    }
}

static inline uint64_t in_plain(const char *window, char low, char high)
{
    uint64_t mask = 0;

    for (size_t i = 0; i < WINDOW; i++)
        mask |= (uint64_t)(window[i] >= low && window[i] <= high) << i;
    return mask;
}

static inline uint64_t repeats_plain(const char *window)
{
    const char *before = window - 1;
    uint64_t mask = 0;

    for (size_t i = 0; i < WINDOW; i++)
        mask |= (uint64_t)(window[i] == before[i]) << i;
    return mask;
}

void ascii_cut_plain(struct word_list *list, size_t begin, size_t end)
{
    cut(list, begin, end, in_plain, repeats_plain);
}

#ifdef __x86_64__

/* A range takes one signed comparison, once its low end is moved to the least signed byte. */
static inline uint64_t in_sse2(const char *window, char low, char high)
{
    __m128i shift = _mm_set1_epi8((char)(INT8_MIN - low));
    __m128i limit = _mm_set1_epi8((char)(INT8_MIN + high - low + 1));
    uint64_t mask = 0;

    for (size_t i = 0; i < WINDOW; i += sizeof(__m128i)) {
        __m128i bytes = _mm_loadu_si128((const void *)(window + i));
        __m128i hits = low == high ? _mm_cmpeq_epi8(bytes, _mm_set1_epi8(low))
                                   : _mm_cmpgt_epi8(limit, _mm_add_epi8(bytes, shift));
        mask |= (uint64_t)_mm_movemask_epi8(hits) << i;
    }
    return mask;
}

static inline uint64_t repeats_sse2(const char *window)
{
    uint64_t mask = 0;

    for (size_t i = 0; i < WINDOW; i += sizeof(__m128i)) {
        __m128i bytes = _mm_loadu_si128((const void *)(window + i));
        __m128i before = _mm_loadu_si128((const void *)(window + i - 1));
        mask |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, before)) << i;
    }
    return mask;
}

void ascii_cut_sse2(struct word_list *list, size_t begin, size_t end)
{
    cut(list, begin, end, in_sse2, repeats_sse2);
}

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

AVX2 static inline uint64_t in_avx2(const char *window, char low, char high)
{
    __m256i shift = _mm256_set1_epi8((char)(INT8_MIN - low));
    __m256i limit = _mm256_set1_epi8((char)(INT8_MIN + high - low + 1));
    uint64_t mask = 0;

    for (size_t i = 0; i < WINDOW; i += sizeof(__m256i)) {
        __m256i bytes = _mm256_loadu_si256((const void *)(window + i));
        __m256i hits = low == high ? _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(low))
                                   : _mm256_cmpgt_epi8(limit, _mm256_add_epi8(bytes, shift));
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(hits) << i;
    }
    return mask;
}

AVX2 static inline uint64_t repeats_avx2(const char *window)
{
    uint64_t mask = 0;

    for (size_t i = 0; i < WINDOW; i += sizeof(__m256i)) {
        __m256i bytes = _mm256_loadu_si256((const void *)(window + i));
        __m256i before = _mm256_loadu_si256((const void *)(window + i - 1));
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, before)) << i;
    }
    return mask;
}

AVX2 static void ascii_cut_avx2(struct word_list *list, size_t begin, size_t end)
{
    cut(list, begin, end, in_avx2, repeats_avx2);
}

static bool ascii_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
}

#endif

void ascii_cut(struct word_list *list, size_t begin, size_t end)
{
#ifdef __x86_64__
    if (ascii_has_avx2())
        ascii_cut_avx2(list, begin, end);
    else
        ascii_cut_sse2(list, begin, end);
#else
    ascii_cut_plain(list, begin, end);
#endif
}
