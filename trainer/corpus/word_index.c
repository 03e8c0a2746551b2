/*
 * A packed message is a run of 16-bit codes. A code below ZONE_COUNT changes the zone; any other is
 * a word's number, or its upper half if it is SHORT_CODES or more. Words are numbered as they are
 * first met, so the common ones have short codes.
 */
#include "trainer/corpus/word_index.h"

#include <sys/mman.h>

enum {
    SHORT_CODES = 0xf000,
    NUMBER_LIMIT = (0x10000 - SHORT_CODES) << 16,
    SPELLINGS_LIMIT = 1 << 30,
    FIRST_SLOTS = 1 << 12,
    BLOCK_SIZE = 4 << 20,
    LOOK_AHEAD = 8,
};

struct packed {
    uint32_t count;
    uint32_t notes;
    uint16_t codes[];
};

/* Mapped rather than allocated, because malloc may keep what is freed. */
struct block {
    struct block *previous;
    size_t size;
    size_t used;
};

struct slot {
    uint64_t key;
    uint32_t number; /* 0 in a free slot */
};

struct lexicon {
    GArray *words; /* struct word, by number; a word has a second entry where it is joined */
    GString *spellings;
    struct slot *slots;
    size_t slot_count; /* a power of two */
    struct block *block;
};

struct lexicon *lexicon_new(void)
{
    struct lexicon *lexicon = g_new0(struct lexicon, 1);

    lexicon->words = g_array_new(false, true, sizeof(struct word));
    g_array_set_size(lexicon->words, ZONE_COUNT);
    lexicon->spellings = g_string_new(NULL);
    lexicon->slot_count = FIRST_SLOTS;
    lexicon->slots = g_new0(struct slot, lexicon->slot_count);
    return lexicon;
}

static struct slot *find_slot(const struct lexicon *lexicon, uint64_t key)
{
    size_t mask = lexicon->slot_count - 1;
    size_t at = key & mask;

    while (lexicon->slots[at].key != key && lexicon->slots[at].number != 0)
        at = (at + 1) & mask;
    return &lexicon->slots[at];
}

static void grow_slots(struct lexicon *lexicon)
{
    g_autofree struct slot *old = lexicon->slots;
    size_t old_count = lexicon->slot_count;

    lexicon->slot_count *= 2;
    lexicon->slots = g_new0(struct slot, lexicon->slot_count);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].number != 0)
            *find_slot(lexicon, old[i].key) = old[i];
    }
}

static uint32_t intern(struct lexicon *lexicon, const struct word *word, const char *text)
{
    uint64_t key = word->hash ^ word->joined;
    struct slot *slot = find_slot(lexicon, key);

    if (slot->number != 0)
        return slot->number;

    uint32_t number = lexicon->words->len;
    struct word entry = *word;

    entry.offset = (uint32_t)lexicon->spellings->len;
    g_string_append_len(lexicon->spellings, text + word->offset, word->length);
    g_array_append_val(lexicon->words, entry);
    *slot = (struct slot){key, number};
    if (number > lexicon->slot_count / 2)
        grow_slots(lexicon);
    return number;
}

/* Room for at least `size` bytes, which the caller then claims by adding to block->used. */
static void *reserve(struct lexicon *lexicon, size_t size)
{
    struct block *block = lexicon->block;

    if (block == NULL || block->size - block->used < size) {
        size_t mapped = MAX(sizeof(*block) + size, BLOCK_SIZE);

        block = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (block == MAP_FAILED)
            return NULL;
        *block = (struct block){lexicon->block, mapped, sizeof(*block)};
        lexicon->block = block;
    }
    return (char *)block + block->used;
}

static uint16_t *write_codes(struct lexicon *lexicon, const struct words *words, uint16_t *code)
{
    uint8_t zone = ZONE_SUBJECT;

    for (size_t i = 0; i < words->count; i++) {
        const struct word *word = &words->list[i];

        if (i + LOOK_AHEAD < words->count)
            __builtin_prefetch(&lexicon->slots[word[LOOK_AHEAD].hash & (lexicon->slot_count - 1)]);
        if (word->zone != zone)
            *code++ = zone = word->zone;

        uint32_t number = intern(lexicon, word, words->text);

        if (number >= SHORT_CODES)
            *code++ = (uint16_t)(SHORT_CODES + (number >> 16));
        *code++ = (uint16_t)number;
    }
    return code;
}

const void *lexicon_pack(struct lexicon *lexicon, const struct words *words,
                         struct failure *failure)
{
    if (lexicon->words->len + words->count > NUMBER_LIMIT ||
        lexicon->spellings->len > SPELLINGS_LIMIT) {
        fail(failure, EX_DATAERR, "the mail has too many different words; train on less of it");
        return NULL;
    }

    /* At worst a word takes a zone and two halves. One more code aligns the next message. */
    struct packed *packed =
        reserve(lexicon, sizeof(*packed) + (3 * words->count + 1) * sizeof(uint16_t));

    if (packed == NULL) {
        fail_no_memory(failure);
        return NULL;
    }
    packed->count = (uint32_t)words->count;
    packed->notes = words->notes;

    size_t codes = (size_t)(write_codes(lexicon, words, packed->codes) - packed->codes);

    lexicon->block->used += sizeof(*packed) + (codes + codes % 2) * sizeof(uint16_t);
    return packed;
}

void lexicon_seal(struct lexicon *lexicon)
{
    static const char padding[WORD_TEXT_PADDING];

    g_string_append_len(lexicon->spellings, padding, sizeof(padding));
    g_clear_pointer(&lexicon->slots, g_free);
}

struct words lexicon_unpack(const struct lexicon *lexicon, const void *packed, GArray *buffer)
{
    const struct packed *message = packed;
    const struct word *known = &g_array_index(lexicon->words, struct word, 0);
    const uint16_t *code = message->codes;
    size_t count = message->count;
    uint8_t zone = ZONE_SUBJECT;
    struct word *list = &g_array_index(g_array_set_size(buffer, count), struct word, 0);

    for (size_t i = 0; i < count; i++) {
        uint32_t number = *code++;

        if (number < ZONE_COUNT) {
            zone = (uint8_t)number;
            number = *code++;
        }
        if (number >= SHORT_CODES)
            number = (number - SHORT_CODES) << 16 | *code++;
        list[i] = known[number];
        list[i].zone = zone;
    }
    return (struct words){lexicon->spellings->str, list, count, message->notes};
}

static void drop_blocks(struct lexicon *lexicon, uintptr_t end)
{
    for (struct block **link = &lexicon->block; *link != NULL;) {
        struct block *block = *link;

        if ((uintptr_t)block + block->size > end) {
            link = &block->previous;
            continue;
        }
        *link = block->previous;
        munmap(block, block->size);
    }
}

void lexicon_drop_below(struct lexicon *lexicon, const void *packed)
{
    drop_blocks(lexicon, (uintptr_t)packed);
}

void lexicon_drop_packed(struct lexicon *lexicon)
{
    drop_blocks(lexicon, UINTPTR_MAX);
    g_clear_pointer(&lexicon->words, g_array_unref);
}

void lexicon_free(struct lexicon **lexicon)
{
    if (*lexicon == NULL)
        return;
    lexicon_drop_packed(*lexicon);
    g_string_free((*lexicon)->spellings, true);
    g_free((*lexicon)->slots);
    g_clear_pointer(lexicon, g_free);
}
