/* The training mail, held compactly as words. It is what the fitting code learns from. */
#ifndef TRAINER_CORPUS_CORPUS_H
#define TRAINER_CORPUS_CORPUS_H

#include <glib.h>

#include "model/score/terms.h"

/* One message in one class. */
struct example {
    uint32_t category; /* a class: the number after the last category is "none" */
    float weight;      /* 1 for ordinary mail */
    int64_t date;      /* seconds since 1970, or 0 if unknown */
    uint64_t thread;   /* the same throughout a thread, whatever the category */
    uint64_t key;      /* history_message_key() */
    struct context_span context;
    const char *source; /* where it was read */
    const void *words;  /* packed; see corpus_words() */
    struct opening opening;
    bool held_out;  /* kept back while settings are chosen and quality is estimated */
    bool shared;    /* it is filed under another category too */
    bool redundant; /* one of many near-duplicates, and not of the few that are counted */
    bool guessed;   /* nobody filed it: its class is the trainer's guess */
};

struct word_index;

/*
 * Categories are in byte order, and each has an example that is not held out. Examples are in an
 * order that looks random and follows from their words alone, not from how they were stored.
 */
struct corpus {
    struct text_settings text;
    char **categories;
    size_t category_count;
    size_t class_count; /* one more, if some examples belong in no category */
    bool has_inbox;     /* and those were left in an inbox */
    bool dated;         /* dates tell old mail from new, and the held-out mail is the newest */
    struct example *examples;
    size_t example_count;
    struct example *unsorted; /* in the same order; none is a copy of other mail */
    size_t unsorted_count;
    struct word_index *word_index;
    bool keeps_words;      /* they are borrowed, so the calls that drop them do nothing */
    GStringChunk *strings; /* holds the names and sources */
    GPtrArray *keys;       /* holds the contexts */
};

/*
 * An example's words as the segmenter gave them. `buffer` is the caller's array of struct word,
 * which is resized to hold them. words.text is the same for every example and lasts as long as the
 * corpus. Any number of threads may call this, each with its own buffer.
 */
struct words corpus_words(const struct corpus *corpus, size_t example, GArray *buffer);

/*
 * For a last pass that frees the words behind it: the examples in the order in which their words
 * are stored, which the caller frees; and a call that frees those before one example in that order.
 */
uint32_t *corpus_storage_order(const struct corpus *corpus);
void corpus_drop_words_before(struct corpus *corpus, size_t example);

/* Frees the packed words, once nothing more will call corpus_words(). The spellings stay. */
void corpus_drop_words(struct corpus *corpus);

void corpus_free(struct corpus **corpus);

#endif
