/*
 * Chooses the held-out mail. Where there are dates it is the newest, whatever its category, as a
 * model's job is to judge what comes next. Without them it is whole threads from each category:
 * replies quote each other, so a thread on both sides would flatter the estimate.
 */
#include "trainer/corpus/filing.h"

enum {
    HELD_OUT_PARTS = 5,
    HELD_OUT_LIMIT = 20000,
    QUOTA_FLOOR = 5, /* where HELD_OUT_LIMIT would leave a small category with less */
};

struct share {
    size_t eligible;
    size_t quota;
    size_t held;
};

/* Filings that go to one side together. */
struct unit {
    uint64_t key;
    int64_t date; /* the earliest */
    size_t first; /* in chooser.order */
    size_t count;
};

struct chooser {
    GArray *filings;
    size_t class_count;
    struct share *shares; /* by class */
    GPtrArray *order;     /* the filings, thread by thread and message by message */
    size_t origins[ORIGINS];
};

/*
 * Unchecked mail is nearly all easy mail that we got right. Leaving it out while holding out all
 * that we got wrong or were unsure of would judge, and calibrate, the model by its hardest mail
 * alone. So that takes part only at the rate at which the mail that we filed is read.
 */
static bool is_eligible(const struct chooser *chooser, const struct filing *filing)
{
    size_t ours = chooser->origins[ORIGIN_CONFIRMED] + chooser->origins[ORIGIN_UNCHECKED];

    if (filing->example.redundant || filing->origin == ORIGIN_UNCHECKED)
        return false;
    if ((filing->origin >= ORIGIN_CORRECTED || filing->was_unsure) && ours > 0)
        return filing->digest % ours < chooser->origins[ORIGIN_CONFIRMED];
    return true;
}

static size_t count_eligible(struct chooser *chooser)
{
    const GArray *filings = chooser->filings;
    size_t eligible = 0;

    for (size_t i = 0; i < filings->len; i++)
        chooser->origins[filing_at(filings, i)->origin]++;
    for (size_t i = 0; i < filings->len; i++) {
        if (is_eligible(chooser, filing_at(filings, i))) {
            chooser->shares[filing_at(filings, i)->example.category].eligible++;
            eligible++;
        }
    }
    return eligible;
}

static void set_quotas(struct chooser *chooser, size_t eligible)
{
    for (size_t i = 0; i < chooser->class_count; i++) {
        struct share *share = &chooser->shares[i];
        size_t part = (share->eligible + HELD_OUT_PARTS / 2) / HELD_OUT_PARTS;
        size_t limit = (uint64_t)share->eligible * HELD_OUT_LIMIT / MAX(eligible, 1);

        share->quota = MIN(part, MAX(limit, QUOTA_FLOOR));
    }
}

static int later_first(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;

    return (a < b) - (a > b);
}

/* The date after which a fifth of the mail came, or 0 if too little of it has a date. */
static int64_t find_cut(const struct chooser *chooser, size_t eligible)
{
    g_autoptr(GArray) dates = g_array_new(false, false, sizeof(int64_t));

    for (size_t i = 0; i < chooser->filings->len; i++) {
        const struct filing *filing = filing_at(chooser->filings, i);

        if (filing->example.date != 0 && is_eligible(chooser, filing))
            g_array_append_val(dates, filing->example.date);
    }
    if (2 * (size_t)dates->len <= eligible)
        return 0;
    g_array_sort(dates, later_first);
    return g_array_index(dates, int64_t, MIN(eligible / HELD_OUT_PARTS, HELD_OUT_LIMIT));
}

/*
 * Each class gives what came after the cut, or its later half if that is all that it has. False if
 * that is too little to judge by, as when all the dates are the same, or the newest mail is all of
 * one class.
 */
static bool set_quotas_by_date(struct chooser *chooser, size_t eligible)
{
    int64_t cut = find_cut(chooser, eligible);
    size_t total = 0;
    size_t largest = 0;

    for (size_t i = 0; i < chooser->filings->len && cut != 0; i++) {
        const struct filing *filing = filing_at(chooser->filings, i);

        chooser->shares[filing->example.category].quota +=
            filing->example.date > cut && is_eligible(chooser, filing);
    }
    for (struct share *share = chooser->shares; share < chooser->shares + chooser->class_count;
         share++) {
        if (share->quota == share->eligible)
            share->quota /= 2;
        total += share->quota;
        largest = MAX(largest, share->quota);
    }
    return largest < total && 2 * total >= MIN(eligible / HELD_OUT_PARTS, HELD_OUT_LIMIT);
}

static int by_thread(const void *left, const void *right)
{
    const struct filing *a = *(const struct filing *const *)left;
    const struct filing *b = *(const struct filing *const *)right;

    if (a->example.thread != b->example.thread)
        return a->example.thread < b->example.thread ? -1 : 1;
    return filing_compare(a, b);
}

static int newest_first(const void *left, const void *right)
{
    const struct unit *a = left;
    const struct unit *b = right;

    if (a->date != b->date)
        return a->date > b->date ? -1 : 1;
    return (a->key > b->key) - (a->key < b->key);
}

static GArray *list_units(const struct chooser *chooser, bool whole_threads)
{
    GArray *units = g_array_new(false, false, sizeof(struct unit));
    struct unit *unit = NULL;

    for (size_t i = 0; i < chooser->order->len; i++) {
        const struct filing *filing = chooser->order->pdata[i];
        int64_t date = filing->example.date;
        /* A thread is named by its least digest, so the upper bits would favour long threads. */
        uint64_t key = GUINT64_SWAP_LE_BE(whole_threads ? filing->example.thread : filing->digest);

        if (unit == NULL || unit->key != key) {
            g_array_append_val(units, ((struct unit){.key = key, .first = i}));
            unit = &g_array_index(units, struct unit, units->len - 1);
        }
        if (date != 0 && (unit->date == 0 || date < unit->date))
            unit->date = date;
        unit->count++;
    }
    g_array_sort(units, newest_first);
    return units;
}

/* Holds the unit out if a category still wants it, and it takes none far past its quota. */
static void offer(struct chooser *chooser, const struct unit *unit, size_t quota_parts)
{
    struct filing **members = (struct filing **)chooser->order->pdata + unit->first;
    bool wanted = false;
    bool fits = true;

    for (size_t i = 0; i < unit->count; i++) {
        struct share *share = &chooser->shares[members[i]->example.category];

        wanted |= quota_parts * share->held < share->quota;
        share->held++;
        fits &= share->held <= share->quota + share->quota / 4 && share->held < share->eligible &&
                !members[i]->example.held_out && is_eligible(chooser, members[i]);
    }
    for (size_t i = 0; i < unit->count; i++) {
        if (wanted && fits)
            members[i]->example.held_out = true;
        else
            chooser->shares[members[i]->example.category].held--;
    }
}

/* Until each class has one of so many parts of its quota. */
static void offer_all(struct chooser *chooser, bool whole_threads, size_t quota_parts)
{
    g_autoptr(GArray) units = list_units(chooser, whole_threads);

    for (size_t i = 0; i < units->len; i++)
        offer(chooser, &g_array_index(units, struct unit, i), quota_parts);
}

static size_t count_parted(const GPtrArray *order)
{
    struct filing *const *filings = (struct filing *const *)order->pdata;
    size_t parted = 0;

    for (size_t first = 0, end = 0; first < order->len; first = end) {
        size_t held = 0;

        while (end < order->len && filings[end]->example.thread == filings[first]->example.thread)
            held += filings[end++]->example.held_out;
        if (held < end - first)
            parted += held;
    }
    return parted;
}

size_t filings_hold_out(GArray *filings, struct corpus *corpus)
{
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(filings->len);
    g_autofree struct share *shares = g_new0(struct share, corpus->class_count);
    struct chooser chooser = {filings, corpus->class_count, shares, order, {0}};
    size_t eligible = count_eligible(&chooser);

    for (size_t i = 0; i < filings->len; i++)
        g_ptr_array_add(order, filing_at(filings, i));
    g_ptr_array_sort(order, by_thread);
    corpus->dated = set_quotas_by_date(&chooser, eligible);
    if (corpus->dated) {
        offer_all(&chooser, false, 1);
        return 0;
    }
    set_quotas(&chooser, eligible);
    offer_all(&chooser, true, 1);
    /* A category of a few long threads, such as notices with one Subject, has to split some. */
    offer_all(&chooser, false, 2);
    return count_parted(order);
}
