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
    ARENA_SIZE = 4 << 20,
    LOOK_AHEAD = 8,
};

struct packed {
    uint32_t count;
    uint32_t notes;
    uint16_t codes[];
};

/* Mapped rather than allocated, because malloc may keep what is freed. */
struct arena {
    struct arena *previous;
    size_t size;
    size_t used;
};

struct slot {
    uint64_t key;
    uint32_t number; /* 0 in a free slot */
};

struct word_index {
    GArray *words; /* struct word, by number; a word has a second entry where it is joined */
    GString *spellings;
    struct slot *slots;
    size_t slot_count; /* a power of two */
    struct arena *arena;
};

struct word_index *word_index_new(void)
{
    struct word_index *word_index = g_new0(struct word_index, 1);

    word_index->words = g_array_new(false, true, sizeof(struct word));
    g_array_set_size(word_index->words, ZONE_COUNT);
    word_index->spellings = g_string_new(NULL);
    word_index->slot_count = FIRST_SLOTS;
    word_index->slots = g_new0(struct slot, word_index->slot_count);
    return word_index;
}

static struct slot *find_slot(const struct word_index *word_index, uint64_t key)
{
    size_t mask = word_index->slot_count - 1;
    size_t at = key & mask;

    while (word_index->slots[at].key != key && word_index->slots[at].number != 0)
        at = (at + 1) & mask;
    return &word_index->slots[at];
}

static void grow_slots(struct word_index *word_index)
{
    g_autofree struct slot *old = word_index->slots;
    size_t old_count = word_index->slot_count;

    word_index->slot_count *= 2;
    word_index->slots = g_new0(struct slot, word_index->slot_count);
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].number != 0)
            *find_slot(word_index, old[i].key) = old[i];
    }
}

static uint32_t intern(struct word_index *word_index, const struct word *word, const char *text)
{
    uint64_t key = word->hash ^ word->joined;
    struct slot *slot = find_slot(word_index, key);

    if (slot->number != 0)
        return slot->number;

    uint32_t number = word_index->words->len;
    struct word entry = *word;

    entry.offset = (uint32_t)word_index->spellings->len;
    g_string_append_len(word_index->spellings, text + word->offset, word->length);
    g_array_append_val(word_index->words, entry);
    *slot = (struct slot){key, number};
    if (number > word_index->slot_count / 2)
        grow_slots(word_index);
    return number;
}

/* Room for at least `size` bytes, which the caller then claims by adding to arena->used. */
static void *reserve(struct word_index *word_index, size_t size)
{
    struct arena *arena = word_index->arena;

    if (arena == NULL || arena->size - arena->used < size) {
        size_t mapped = MAX(sizeof(*arena) + size, ARENA_SIZE);

        arena = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (arena == MAP_FAILED)
            return NULL;
        *arena = (struct arena){word_index->arena, mapped, sizeof(*arena)};
        word_index->arena = arena;
    }
    return (char *)arena + arena->used;
}

static uint16_t *write_codes(struct word_index *word_index, const struct words *words,
                             uint16_t *code)
{
    uint8_t zone = ZONE_SUBJECT;

    for (size_t i = 0; i < words->count; i++) {
        const struct word *word = &words->list[i];

        if (i + LOOK_AHEAD < words->count)
            __builtin_prefetch(
                &word_index->slots[word[LOOK_AHEAD].hash & (word_index->slot_count - 1)]);
        if (word->zone != zone)
            *code++ = zone = word->zone;

        uint32_t number = intern(word_index, word, words->text);

        if (number >= SHORT_CODES)
            *code++ = (uint16_t)(SHORT_CODES + (number >> 16));
        *code++ = (uint16_t)number;
    }
    return code;
}

const void *word_index_pack(struct word_index *word_index, const struct words *words,
                            struct failure *failure)
{
    if (word_index->words->len + words->count > NUMBER_LIMIT ||
        word_index->spellings->len > SPELLINGS_LIMIT) {
        fail(failure, EX_DATAERR, "the mail has too many different words; train on less of it");
        return NULL;
    }

    /* At worst a word takes a zone and two halves. One more code aligns the next message. */
    struct packed *packed =
        reserve(word_index, sizeof(*packed) + (3 * words->count + 1) * sizeof(uint16_t));

    if (packed == NULL) {
        fail_no_memory(failure);
        return NULL;
    }
    packed->count = (uint32_t)words->count;
    packed->notes = words->notes;

    size_t codes = (size_t)(write_codes(word_index, words, packed->codes) - packed->codes);

    word_index->arena->used += sizeof(*packed) + (codes + codes % 2) * sizeof(uint16_t);
    return packed;
}

void word_index_seal(struct word_index *word_index)
{
    static const char padding[WORD_TEXT_PADDING];

    g_string_append_len(word_index->spellings, padding, sizeof(padding));
    g_clear_pointer(&word_index->slots, g_free);
}

struct words word_index_unpack(const struct word_index *word_index, const void *packed,
                               GArray *buffer)
{
    const struct packed *message = packed;
    const struct word *known = &g_array_index(word_index->words, struct word, 0);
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
    return (struct words){.text = word_index->spellings->str,
                          .list = list,
                          .count = count,
                          .complete = true,
                          .notes = message->notes};
}

static void drop_arenas(struct word_index *word_index, uintptr_t end)
{
    for (struct arena **link = &word_index->arena; *link != NULL;) {
        struct arena *arena = *link;

        if ((uintptr_t)arena + arena->size > end) {
            link = &arena->previous;
            continue;
        }
        *link = arena->previous;
        munmap(arena, arena->size);
    }
}

void word_index_drop_below(struct word_index *word_index, const void *packed)
{
    drop_arenas(word_index, (uintptr_t)packed);
}

void word_index_drop_packed(struct word_index *word_index)
{
    drop_arenas(word_index, UINTPTR_MAX);
    g_clear_pointer(&word_index->words, g_array_unref);
}

void word_index_free(struct word_index **word_index)
{
    if (*word_index == NULL)
        return;
    word_index_drop_packed(*word_index);
    g_string_free((*word_index)->spellings, true);
    g_free((*word_index)->slots);
    g_clear_pointer(word_index, g_free);
}
