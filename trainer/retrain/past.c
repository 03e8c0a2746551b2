#include "trainer/retrain/past.h"

enum {
    DAY = 24 * 60 * 60
};

static const struct version *version_at(const struct past *past, size_t index)
{
    return &g_array_index(past->versions, struct version, index);
}

static struct summary *summary_of_facts(const struct model_facts *facts, int64_t now)
{
    struct summary *summary = summary_empty();

    summary->rough = true;
    summary->trained = now;
    summary->messages = facts->messages;
    summary->category_count = facts->category_count;
    summary->held_out = facts->held_out;
    summary->accuracy = (double)facts->held_out_right / (double)MAX(facts->held_out, 1);
    return summary;
}

/* The newest version before `end` that was trained by then. Returns `end` if there is none. */
static size_t live_at(const struct past *past, size_t end, int64_t time)
{
    for (size_t i = end; i-- > 0;) {
        const struct summary *summary = past->summaries->pdata[i];

        if (summary != NULL && summary->trained <= time)
            return i;
    }
    return end;
}

static void find_baselines(struct past *past, size_t live)
{
    size_t known = live_at(past, live + 1, INT64_MAX);
    size_t old = live_at(past, live + 1, past->now - DAY);
    unsigned newest = version_at(past, past->versions->len - 1)->number;

    if (known > live)
        return;
    past->live = past->summaries->pdata[known];
    /* The versions after one that was rolled back to are no measure, now or tomorrow. */
    past->accepted = past->live_number == newest ? past->live->accepted : newest + 1;
    if (old < known && version_at(past, old)->number >= past->accepted) {
        past->day_old = past->summaries->pdata[old];
        past->day_old_number = version_at(past, old)->number;
    }
}

void past_read(struct past *past_r, const GArray *versions, const struct model_facts *live,
               int64_t now)
{
    size_t live_index = 0;

    *past_r = (struct past){versions, g_ptr_array_new(), .now = now};
    for (size_t i = 0; i < versions->len; i++) {
        const struct version *version = version_at(past_r, i);
        struct summary *summary = summary_parse(version->report);

        if (version->live) {
            live_index = i;
            past_r->live_number = version->number;
            past_r->has_report = summary != NULL;
            if (summary == NULL && live->id[0] != '\0')
                summary = summary_of_facts(live, now);
        }
        g_ptr_array_add(past_r->summaries, summary);
    }
    if (past_r->live_number > 0)
        find_baselines(past_r, live_index);
}

void past_retain(const struct past *past, size_t count, struct retention *retention_r)
{
    int64_t midnight = past->now - past->now % DAY;
    size_t end = past->versions->len;

    *retention_r = (struct retention){.count = count, .also = {past->day_old_number}};
    for (size_t day = 1; day < MIN(count, KEPT_DAYS_LIMIT); day++, midnight -= DAY) {
        size_t index = live_at(past, end, midnight);

        if (index < end)
            retention_r->also[day] = version_at(past, index)->number;
    }
}

void past_clear(struct past *past)
{
    for (size_t i = 0; i < past->summaries->len; i++) {
        if (past->summaries->pdata[i] != NULL)
            summary_free(past->summaries->pdata[i]);
    }
    g_ptr_array_unref(past->summaries);
}
