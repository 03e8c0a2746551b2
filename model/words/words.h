/* The segmenter: text in, NFKC case-folded words and punctuation marks out. */
#ifndef MODEL_WORDS_WORDS_H
#define MODEL_WORDS_WORDS_H

#include "model/text/text.h"

enum {
    WORD_LENGTH_MAX = 64,   /* bytes; a longer run is encoded data, and gives no word */
    WORD_TEXT_PADDING = 16, /* readable bytes after any word's end, for wide loads */
};

/*
 * A body's opening ends at the first gap after so many bytes, or after so many characters that need
 * ICU's dictionaries, which are most of what such text costs. In that case the next bytes are
 * skimmed: they give their characters and marks, but no words. Models are calibrated for these
 * sizes.
 */
enum {
    OPENING_SIZE = 1024,
    OPENING_UNSPACED_SIZE = 64,
    SKIM_SIZE = 6144,
};

/* How many of a text's words lie in its headers and opening, and then in what is skimmed. */
struct opening {
    uint32_t count; /* 0 if the text is too short to gain by stopping there */
    uint32_t skimmed;
};

/* A function of the word's bytes alone. */
enum word_kind {
    WORD_ASCII,    /* ASCII letters and digits, with the punctuation that joins them */
    WORD_SPACED,   /* any other word of a script that is written with spaces */
    WORD_SYLLABIC, /* Han, kana, Hangul, Thai and their like: pairs of characters carry meaning */
    WORD_MARK,     /* one punctuation mark or symbol; a run of the same mark counts once */
};

/* Where in the message a word stands. */
enum word_zone {
    ZONE_SUBJECT,
    ZONE_HEADERS,
    ZONE_BODY,
    ZONE_QUOTED,    /* on a body line that begins with '>' */
    ZONE_SIGNATURE, /* after a body line of "--" or "-- " */
    ZONE_COUNT,
};

struct word {
    uint64_t hash;   /* word_hash() of its bytes */
    uint32_t offset; /* into words.text */
    uint8_t length;
    uint8_t kind;
    uint8_t zone;
    bool joined; /* WORD_SYLLABIC only: it directly follows another such word */
};

/* In reading order: subject, headers, body. */
struct words {
    const char *text;
    const struct word *list;
    size_t count;
    size_t skimmed; /* more follow in the list, which may be whole runs of unspaced text */
    struct opening opening;
    bool complete;  /* false if only the opening has been cut, and there is more */
    unsigned notes; /* the text's notes, and the segmenter's */
};

/* Of complete words: a view that gives the terms that segmenter_open() would have given. */
static inline struct words words_opening(struct words words)
{
    words.count = words.opening.count;
    words.skimmed = words.opening.skimmed;
    words.complete = false;
    return words;
}

/* Part of the model format: the same on every host. All 64 bits are well mixed. */
uint64_t word_hash(const char *bytes, size_t length);

/* Working memory for one thread at a time; it allocates only when a text is its largest yet. */
struct segmenter;

/* Returns NULL when out of memory. */
struct segmenter *segmenter_new(void);

/* The words belong to the segmenter until its next call. Returns NULL when out of memory. */
const struct words *segmenter_run(struct segmenter *segmenter, const struct text *text);

/* The same in two steps: the opening's words, and then all. `text` must last for both. */
const struct words *segmenter_open(struct segmenter *segmenter, const struct text *text);
const struct words *segmenter_finish(struct segmenter *segmenter);

void segmenter_free(struct segmenter **segmenter);

#endif
