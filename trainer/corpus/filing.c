/* Which filings are learnt from, and how much each counts. */
#include "trainer/corpus/filing.h"

#include <string.h>

enum {
    SECONDS_PER_DAY = 24 * 60 * 60,
    CORRECTION_LIFETIMES = 3, /* a correction is kept for this many times the maximum age */
};

static const float origin_weights[] = {
    [ORIGIN_UNCHECKED] = 0.1F,
    [ORIGIN_CONFIRMED] = 1,
    [ORIGIN_FILED] = 1,
    [ORIGIN_CORRECTED] = 3,
};

int filing_compare(const void *left, const void *right)
{
    const struct filing *a = left;
    const struct filing *b = right;

    if (a->digest != b->digest)
        return a->digest < b->digest ? -1 : 1;
    if (a->example.category != b->example.category)
        return a->example.category < b->example.category ? -1 : 1;
    return strcmp(a->example.source, b->example.source);
}

size_t filing_copies(const GArray *filings, size_t first)
{
    size_t end = first + 1;

    while (end < filings->len &&
           filing_at(filings, end)->digest == filing_at(filings, first)->digest)
        end++;
    return end - first;
}

/* A filing is dropped by taking its words; sweep() then removes it. */
static void drop(struct filing *filing, const struct selection *selection, const char *reason)
{
    tally_drop(selection->tally, selection->categories[filing->example.category], reason, 1);
    filing->example.words = NULL;
}

static void sweep(GArray *filings)
{
    size_t kept = 0;

    for (size_t i = 0; i < filings->len; i++) {
        if (filing_at(filings, i)->example.words != NULL)
            *filing_at(filings, kept++) = *filing_at(filings, i);
    }
    g_array_set_size(filings, kept);
}

/* The copy that stays has the earliest date and the most telling origin of them all. */
static void drop_duplicates(GArray *filings, const struct selection *selection)
{
    struct filing *kept = NULL;

    for (size_t i = 0; i < filings->len; i++) {
        struct filing *filing = filing_at(filings, i);
        int64_t date = filing->example.date;

        if (kept == NULL || kept->digest != filing->digest ||
            kept->example.category != filing->example.category) {
            kept = filing;
            continue;
        }
        if (date != 0 && (kept->example.date == 0 || date < kept->example.date))
            kept->example.date = date;
        kept->origin = MAX(kept->origin, filing->origin);
        drop(filing, selection, "duplicate");
    }
    sweep(filings);
}

static void drop_old(GArray *filings, const struct selection *selection)
{
    int64_t max_age = (int64_t)selection->settings->max_age_days * SECONDS_PER_DAY;

    for (size_t i = 0; i < filings->len; i++) {
        struct filing *filing = filing_at(filings, i);
        int64_t lifetime =
            max_age * (filing->origin == ORIGIN_CORRECTED ? CORRECTION_LIFETIMES : 1);

        if (filing->example.date != 0 && filing->example.date < selection->now - lifetime)
            drop(filing, selection, "too old");
    }
    sweep(filings);
}

/* Corrections first and unchecked mail last, so that it never crowds out what people filed. */
static int most_wanted_first(const void *left, const void *right)
{
    const struct filing *a = left;
    const struct filing *b = right;

    if (origin_weights[a->origin] != origin_weights[b->origin])
        return a->origin > b->origin ? -1 : 1;
    if (a->example.date != b->example.date)
        return a->example.date > b->example.date ? -1 : 1;
    return filing_compare(a, b);
}

static void drop_surplus(GArray *filings, const struct selection *selection)
{
    size_t *counts = g_new0(size_t, selection->category_count);

    g_array_sort(filings, most_wanted_first);
    for (size_t i = 0; i < filings->len; i++) {
        struct filing *filing = filing_at(filings, i);

        if (++counts[filing->example.category] > selection->settings->max_messages)
            drop(filing, selection, "over max_messages");
    }
    g_free(counts);
    sweep(filings);
    g_array_sort(filings, filing_compare);
}

static void weigh(GArray *filings)
{
    for (size_t first = 0, copies; first < filings->len; first += copies) {
        copies = filing_copies(filings, first);
        for (size_t i = first; i < first + copies; i++) {
            struct filing *filing = filing_at(filings, i);

            filing->example.weight = origin_weights[filing->origin] / (float)copies;
        }
    }
}

void filings_select(GArray *filings, const struct selection *selection)
{
    /* First, or a notice that comes every day would be as old as its first copy. */
    if (selection->settings->max_age_days != 0)
        drop_old(filings, selection);
    drop_duplicates(filings, selection);
    if (selection->settings->max_messages != 0)
        drop_surplus(filings, selection);
    weigh(filings);
}
