/* The steps between reading mail and having a corpus. For trainer/corpus/ alone. */
#ifndef TRAINER_CORPUS_FILING_H
#define TRAINER_CORPUS_FILING_H

#include "config/training_settings.h"
#include "trainer/archive/tally.h"
#include "trainer/corpus/corpus.h"
#include "trainer/corpus/sketch.h"

/* Stands for the inbox among the names of categories. It is not UTF-8, and sorts last. */
#define INBOX_CLASS "\xff"

/* Where a label came from, least telling first. */
enum origin {
    ORIGIN_UNCHECKED, /* we filed it, and nobody has read it */
    ORIGIN_CONFIRMED, /* we filed it, and its reader left it there */
    ORIGIN_FILED,     /* someone else filed it */
    ORIGIN_CORRECTED, /* someone moved it out of the category that we chose */
    ORIGIN_RETURNED,  /* we filed it, and someone moved it back to the inbox */
    ORIGINS,
};

/* An example, with what is needed to choose and weigh it. */
struct filing {
    struct example example;
    uint64_t digest;        /* of its words */
    uint64_t circumstances; /* a digest of what else may differ between its copies */
    const char *verdict;    /* the category that its stored header names, or NULL */
    uint32_t message;       /* its number in struct threads */
    enum origin origin;
    struct sketch sketch;
    bool was_unsure; /* its stored header says so */
    bool unread;
    bool auto_filed;
    bool by_thread;
};

/* Arrays of struct filing are sorted in this order, which puts a message's copies together. */
int filing_compare(const void *left, const void *right);

/* How many filings, from `first` on, are of one message. */
size_t filing_copies(const GArray *filings, size_t first);

static inline struct filing *filing_at(const GArray *filings, size_t index)
{
    return &g_array_index(filings, struct filing, index);
}

struct selection {
    const struct training_settings *settings;
    int64_t now;
    char *const *categories; /* perhaps with INBOX_CLASS */
    size_t category_count;
    struct tally *tally;
};

/* The tally's row for one of those. */
static inline const char *tally_name(const char *category)
{
    return category[0] == INBOX_CLASS[0] ? TALLY_INBOX : category;
}

/*
 * Drops inbox mail that teaches nothing, duplicates, what is past the limits on age and number,
 * and most of any crowd of near-duplicates, and weighs the rest. Returns how many of that last
 * kind.
 */
size_t filings_select(GArray *filings, const struct selection *selection);

/*
 * Marks the filings that are to be held out, and sets corpus->dated. Their threads must be set.
 * Returns how many were parted from their threads for want of whole ones.
 */
size_t filings_hold_out(GArray *filings, struct corpus *corpus);

#endif
