/* The terms that a model knows: key to number, and each term's weight. */
#ifndef MODEL_SCORE_VOCABULARY_H
#define MODEL_SCORE_VOCABULARY_H

#include "model/format/container.h"
#include "model/score/terms.h"

enum {
    VOCABULARY_LIMIT = 4 * 1000 * 1000, /* a term's number must fit an entry's column */
    BUCKET_SLOTS = 8,
    COUNT_UNIT = 4, /* counts are in quarters, so that a zone may count for less than one */
};

/* One cache line. Slots fill in order, and a full bucket spills into the next. */
struct bucket {
    uint32_t checks[BUCKET_SLOTS];  /* the low half of a key; the high half chose the bucket */
    uint32_t numbers[BUCKET_SLOTS]; /* the term's number plus one, or 0 in an empty slot */
};

/* Terms are numbered kind by kind, so words come first. */
struct vocabulary_shape {
    uint32_t kind_ends[TERM_KINDS];
    float kind_lengths[TERM_KINDS]; /* each kind's values are scaled to this length */
    float kind_floors[TERM_KINDS];  /* added to the squared length: a few terms stay short */
    uint32_t paired_words;          /* for term_cursor */
    uint32_t opening_words;         /* a message's first words tend to say what it is about */
    /* What one occurrence counts for, in COUNT_UNITs: past the opening, and within it. */
    uint32_t zone_counts[2][ZONE_COUNT];
    uint32_t damped; /* a value grows as log(1 + count), not as count */
};

/* Both run up to 255. */
struct word_profile {
    uint8_t rarity;     /* its idf, against the highest; 0 if it is to be treated as unknown */
    uint8_t prominence; /* its largest value in any training message, by TF-IDF at unit length */
};

/* The arrays are borrowed. */
struct vocabulary {
    struct vocabulary_shape shape;
    const struct bucket *buckets; /* the last is empty, and ends any spill */
    size_t bucket_count;
    const float *weights;                /* 0 for a term that is to be treated as unknown */
    const struct word_profile *profiles; /* by word */
};

static inline uint32_t vocabulary_size(const struct vocabulary *vocabulary)
{
    return vocabulary->shape.kind_ends[TERM_KINDS - 1];
}

static inline uint32_t vocabulary_text_size(const struct vocabulary *vocabulary)
{
    return vocabulary->shape.kind_ends[TERM_TEXT_KINDS - 1];
}

static inline uint32_t vocabulary_word_count(const struct vocabulary *vocabulary)
{
    return vocabulary->shape.kind_ends[TERM_WORD];
}

/* Where the search for a key begins. */
static inline size_t vocabulary_home(const struct vocabulary *vocabulary, uint64_t key)
{
    return (size_t)((key >> 32) * (vocabulary->bucket_count - 1) >> 32);
}

/* Writes each term's number, or vocabulary_size() for one that is unknown. */
void vocabulary_find(const struct vocabulary *vocabulary, const struct term *terms, size_t count,
                     uint32_t *numbers_r);

bool vocabulary_attach(struct vocabulary *vocabulary, const struct section *sections);
void vocabulary_describe(const struct vocabulary *vocabulary, struct section *sections_r);

#endif
