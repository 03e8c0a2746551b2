#include "model/score/terms.h"

#include <string.h>
#include <unicode/utf8.h>

enum {
    PREFIX_LETTERS = 5,
    GRAM_WORDS = 48, /* misspelling matters where there are few words to go by */
    GRAM_LETTER_BITS = 16,
    /* A batch takes another word only while any word's terms would fit. */
    BATCH_NEARLY_FULL = TERM_BATCH - 2 * WORD_LENGTH_MAX,
};

/* Each keeps one family of keys apart from the others. */
static const uint64_t pair_factor = 0x9e3779b97f4a7c15U;
static const uint64_t prefix_salt = 0x1000000000000000U;
static const uint64_t character_salt = 0x2000000000000000U;
static const uint64_t gram_salt = 0x3c6ef372fe94f82bU;
static const uint64_t subject_salt = 0xa54ff53a5f1d36f1U;

static uint64_t scramble(uint64_t bits)
{
    bits *= pair_factor;
    return (bits ^ bits >> 32) * 0xd1342543de82ef95U;
}

/* Writes every candidate and advances past the wanted ones: a branch here would mispredict. */
static size_t next_singles(struct term_cursor *cursor, struct term *terms, bool marks)
{
    const struct word *list = cursor->words->list;
    size_t end = cursor->words->count + (marks ? cursor->words->skimmed : 0);
    size_t count = 0;
    size_t i = cursor->next;

    for (; i < end && count < TERM_BATCH; i++) {
        terms[count] = (struct term){list[i].hash, (uint32_t)i, list[i].zone};
        count += (list[i].kind == WORD_MARK) == marks;
    }
    cursor->next = i;
    return count;
}

/* Pairs do not reach from one zone into the next. */
static size_t next_pairs(struct term_cursor *cursor, struct term *terms)
{
    const struct word *list = cursor->words->list;
    size_t end = cursor->words->count;
    uint64_t previous = cursor->previous;
    size_t limit = cursor->paired_words > 0 ? cursor->paired_words : SIZE_MAX;
    size_t spaced = cursor->spaced_words;
    size_t count = 0;
    size_t i = cursor->next;

    for (; i < end && count < TERM_BATCH && spaced < limit; i++) {
        bool pairs = terms_joins_pairs(cursor->words, i);

        spaced += list[i].kind == WORD_ASCII || list[i].kind == WORD_SPACED;
        if (i > 0 && list[i].zone != list[i - 1].zone)
            previous = 0;
        terms[count] =
            (struct term){previous * pair_factor + list[i].hash, (uint32_t)i, list[i].zone};
        count += pairs & (previous != 0);
        previous = pairs ? list[i].hash : previous;
    }
    cursor->next = i;
    cursor->previous = previous;
    cursor->spaced_words = spaced;
    return count;
}

static uint64_t ascii_prefix_key(const char *text, size_t length)
{
    size_t kept = length < PREFIX_LETTERS ? length : PREFIX_LETTERS;
    uint64_t letters;

    memcpy(&letters, text, sizeof(letters));
    return scramble((letters & ((UINT64_C(1) << 8 * kept) - 1)) | prefix_salt);
}

static uint64_t prefix_key(const char *text, int32_t length)
{
    int32_t end = 0;

    U8_FWD_N(text, end, length, PREFIX_LETTERS);
    return word_hash(text, (size_t)end) ^ prefix_salt;
}

static size_t add_characters(struct term_cursor *cursor, size_t index, struct term *terms)
{
    const struct word *word = &cursor->words->list[index];
    const uint8_t *text = (const uint8_t *)cursor->words->text + word->offset;
    uint64_t previous = word->joined ? cursor->previous : 0;
    size_t count = 0;

    for (size_t at = 0; at < word->length;) {
        UChar32 decoded;

        U8_NEXT_UNSAFE(text, at, decoded);
        uint64_t character = (uint64_t)decoded;
        terms[count++] =
            (struct term){scramble(character | character_salt), (uint32_t)index, word->zone};
        terms[count] = (struct term){scramble(previous << 32 | character | character_salt),
                                     (uint32_t)index, word->zone};
        count += previous != 0;
        previous = character;
    }
    cursor->previous = previous;
    return count;
}

static size_t next_parts(struct term_cursor *cursor, struct term *terms)
{
    const struct words *words = cursor->words;
    size_t count = 0;
    size_t i = cursor->next;

    for (; i < words->count + words->skimmed && count < BATCH_NEARLY_FULL; i++) {
        const struct word *word = &words->list[i];
        const char *text = words->text + word->offset;

        if (word->kind == WORD_SYLLABIC) {
            count += add_characters(cursor, i, terms + count);
            continue;
        }
        uint64_t key = word->kind == WORD_SPACED ? prefix_key(text, word->length)
                                                 : ascii_prefix_key(text, word->length);
        terms[count] = (struct term){key, (uint32_t)i, word->zone};
        count += word->kind != WORD_MARK;
    }
    cursor->next = i;
    return count;
}

static size_t add_grams(const struct words *words, size_t index, struct term *terms)
{
    const struct word *word = &words->list[index];
    const uint8_t *text = (const uint8_t *)words->text + word->offset;
    uint64_t letters = ' ';
    size_t digits = 0;
    size_t count = 0;

    for (size_t at = 0; at <= word->length;) {
        UChar32 letter = ' ';

        if (at < word->length)
            U8_NEXT_UNSAFE(text, at, letter);
        else
            at++;
        digits += letter >= '0' && letter <= '9';
        letters = letters << GRAM_LETTER_BITS | (uint16_t)letter;
        terms[count] = (struct term){scramble(letters ^ gram_salt), (uint32_t)index, word->zone};
        count += letters >> 3 * GRAM_LETTER_BITS != 0;
    }
    /* Parts of a running number would tell only when a message was archived. */
    return 2 * digits > word->length ? 0 : count;
}

/* Among syllabic words, the grams of a few names would be scaled up to outweigh the text. */
static bool opens_with_letters(const struct words *words)
{
    size_t count = words->count < GRAM_WORDS ? words->count : GRAM_WORDS;
    size_t syllabic = 0;

    for (size_t i = 0; i < count; i++)
        syllabic += words->list[i].kind == WORD_SYLLABIC;
    return 4 * syllabic <= count;
}

static size_t next_grams(struct term_cursor *cursor, struct term *terms)
{
    const struct words *words = cursor->words;
    size_t count = 0;
    size_t i = cursor->next;

    for (; i < words->count && i < GRAM_WORDS && count < BATCH_NEARLY_FULL; i++) {
        if (words->list[i].kind == WORD_ASCII || words->list[i].kind == WORD_SPACED)
            count += add_grams(words, i, terms + count);
    }
    cursor->next = i;
    return count;
}

static size_t next_subject_words(struct term_cursor *cursor, struct term *terms)
{
    const struct words *words = cursor->words;
    size_t count = 0;
    size_t i = cursor->next;

    for (; i < words->count && words->list[i].zone == ZONE_SUBJECT && count < TERM_BATCH; i++) {
        terms[count] = (struct term){words->list[i].hash ^ subject_salt, (uint32_t)i, ZONE_SUBJECT};
        count += words->list[i].kind != WORD_MARK;
    }
    cursor->next = i;
    return count;
}

_Static_assert((int)CONTEXT_LIMIT <= (int)TERM_BATCH, "a message's keys are one batch");

static size_t next_keys(struct term_cursor *cursor, struct term *terms, enum context_kind first,
                        enum context_kind last)
{
    size_t count = 0;

    for (; cursor->next < cursor->context.count; cursor->next++) {
        const struct context_key *key = &cursor->context.keys[cursor->next];

        if (key->kind >= first && key->kind <= last)
            terms[count++] = (struct term){key->key, 0, ZONE_HEADERS};
    }
    return count;
}

size_t terms_next(struct term_cursor *cursor, struct term terms_r[TERM_BATCH])
{
    switch (cursor->kind) {
    case TERM_PAIR:
        return next_pairs(cursor, terms_r);
    case TERM_PART:
        return next_parts(cursor, terms_r);
    case TERM_GRAM:
        return opens_with_letters(cursor->words) ? next_grams(cursor, terms_r) : 0;
    case TERM_SUBJECT:
        return next_subject_words(cursor, terms_r);
    case TERM_SENDER:
        return next_keys(cursor, terms_r, CONTEXT_SENDER, CONTEXT_DOMAIN);
    case TERM_PARTICIPANT:
        return next_keys(cursor, terms_r, CONTEXT_PARTICIPANT, CONTEXT_PARTICIPANT);
    case TERM_FILE_NAME:
        return next_keys(cursor, terms_r, CONTEXT_FILE_NAME, CONTEXT_FILE_NAME);
    default:
        return next_singles(cursor, terms_r, cursor->kind == TERM_MARK);
    }
}
