/* Which filings are learnt from, and how much each counts. */
#include "trainer/corpus/filing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SECONDS_PER_DAY = 24 * 60 * 60,
    CORRECTION_LIFETIMES = 3, /* a correction is kept for this many times the maximum age */
    UNREAD_DAYS = 3,          /* until then, unread mail may only be waiting for its reader */
    FEW_ALIKE = 8,            /* so many near-duplicates count in full */
    KEPT_ALIKE = 200,
};

static const float origin_weights[] = {
    [ORIGIN_UNCHECKED] = 0.1F, [ORIGIN_CONFIRMED] = 1, [ORIGIN_FILED] = 1,
    [ORIGIN_CORRECTED] = 3,    [ORIGIN_RETURNED] = 6,
};

int filing_compare(const void *left, const void *right)
{
    const struct filing *a = left;
    const struct filing *b = right;

    if (a->digest != b->digest)
        return a->digest < b->digest ? -1 : 1;
    if (a->example.category != b->example.category)
        return a->example.category < b->example.category ? -1 : 1;
    if (a->circumstances != b->circumstances)
        return a->circumstances < b->circumstances ? -1 : 1;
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
    tally_drop(selection->tally, tally_name(selection->categories[filing->example.category]),
               reason, 1);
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

/* Why a message in the inbox does not show that such mail belongs there, or NULL. */
static const char *inbox_objection(const struct filing *filing, bool is_filed, int64_t newest)
{
    if (is_filed)
        return "also in a folder";
    if (filing->origin == ORIGIN_RETURNED)
        return NULL;
    /* Or tagging would fade wherever nobody files. */
    if (filing->verdict != NULL)
        return "tagged but not filed";
    if (filing->unread && filing->example.date > newest - (int64_t)UNREAD_DAYS * SECONDS_PER_DAY)
        return "new and unread";
    return NULL;
}

static void drop_undecided(GArray *filings, const struct selection *selection)
{
    size_t inbox = selection->category_count - 1;
    int64_t newest = 0;

    if (selection->category_count == 0 || strcmp(selection->categories[inbox], INBOX_CLASS) != 0)
        return;
    for (size_t i = 0; i < filings->len; i++)
        newest = MAX(newest, filing_at(filings, i)->example.date);
    for (size_t first = 0, copies; first < filings->len; first += copies) {
        bool is_filed = filing_at(filings, first)->example.category != inbox;

        copies = filing_copies(filings, first);
        for (size_t i = first; i < first + copies; i++) {
            struct filing *filing = filing_at(filings, i);
            const char *objection = inbox_objection(filing, is_filed, newest);

            if (filing->example.category == inbox && objection != NULL)
                drop(filing, selection, objection);
        }
    }
    sweep(filings);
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
            max_age * (filing->origin >= ORIGIN_CORRECTED ? CORRECTION_LIFETIMES : 1);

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
            filing->example.shared = copies > 1;
        }
    }
}

static int rising(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

/* By filing: the most filings of its class that agree with it in one band. The caller frees them.
 */
static uint32_t *measure_crowds(const GArray *filings)
{
    uint32_t *crowds = g_new0(uint32_t, filings->len);
    g_autofree uint64_t *order = g_new(uint64_t, filings->len + 1);

    for (size_t band = 0; band < SKETCH_BANDS; band++) {
        for (uint32_t i = 0; i < filings->len; i++) {
            const struct filing *filing = filing_at(filings, i);

            order[i] = (uint64_t)(filing->sketch.bands[band] + filing->example.category) << 32 | i;
        }
        qsort(order, filings->len, sizeof(*order), rising);
        for (size_t first = 0, end = 0; first < filings->len; first = end) {
            while (end < filings->len && order[end] >> 32 == order[first] >> 32)
                end++;
            for (size_t i = first; i < end; i++)
                crowds[(uint32_t)order[i]] =
                    MAX(crowds[(uint32_t)order[i]], (uint32_t)(end - first));
        }
    }
    return crowds;
}

/*
 * Ten thousand notices from one machine say little more than ten do. A sample of them stays, and
 * only a few of those count towards their class's size. They are drawn by digest, so that every
 * training draws the same.
 */
static size_t thin_crowds(GArray *filings, const struct selection *selection)
{
    const float fading = 0.75F;
    g_autofree uint32_t *crowds = measure_crowds(filings);
    size_t before = filings->len;

    for (size_t i = 0; i < filings->len; i++) {
        struct filing *filing = filing_at(filings, i);

        if (crowds[i] <= FEW_ALIKE || filing->origin >= ORIGIN_CORRECTED)
            continue;
        float draw = (float)(uint32_t)filing->digest / (float)UINT32_MAX;
        float counted = powf(FEW_ALIKE / (float)crowds[i], fading);
        float kept = MIN(KEPT_ALIKE / (float)crowds[i], 1);

        filing->example.redundant = draw > counted;
        if (draw > kept)
            drop(filing, selection, "near-duplicate");
    }
    sweep(filings);
    return before - filings->len;
}

size_t filings_select(GArray *filings, const struct selection *selection)
{
    drop_undecided(filings, selection);
    /* Before duplicates, or a notice that comes every day would be as old as its first copy. */
    if (selection->settings->max_age_days != 0)
        drop_old(filings, selection);
    drop_duplicates(filings, selection);
    weigh(filings);

    size_t thinned = thin_crowds(filings, selection);

    if (selection->settings->max_messages != 0)
        drop_surplus(filings, selection);
    return thinned;
}
