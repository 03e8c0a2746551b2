/* How tags have fared in service: each message's stored headers, against where it is now. */
#ifndef TRAINER_EVAL_LIVE_H
#define TRAINER_EVAL_LIVE_H

#include "model/score/verdict.h"
#include "trainer/archive/tally.h"

enum live_count {
    /* A tagged message counts in one of these, */
    LIVE_IN_PLACE,
    LIVE_MOVED,
    LIVE_MOVED_BACK,
    LIVE_NOT_FILED,
    LIVE_FOLDER_GONE, /* it is in another folder, but so is all the mail of the tag's */
    /* and any other in one of these. */
    LIVE_UNSURE_FILED,
    LIVE_UNSURE_LEFT,
    LIVE_BY_THREAD,
    LIVE_UNTAGGED,
    LIVE_UNREADABLE,
    /* These overlap with the above. */
    LIVE_TAGGED,
    LIVE_FILED,  /* by a rule, which marked it */
    LIVE_UNREAD, /* and in place */
    LIVE_COUNTS
};

/* One category's mail of one week. It holds no pointer, so that it can pass between processes. */
struct live_cell {
    char category[CATEGORY_NAME_LIMIT + 1]; /* the tag; for unsure mail, its folder; or empty */
    uint16_t week;                          /* since 1970, from Monday in UTC; 0 if unknown */
    size_t counts[LIVE_COUNTS];
};

struct live {
    int64_t now;
    int64_t since; /* mail that is older, or undated, is left out; 0 for no limit */
    GTree *cells;  /* its keys are struct live_cell */
};

/* A sum of cells: a category, a week, or a whole model. */
struct live_row {
    char *name; /* fit to show; a week's is its Monday */
    uint16_t week;
    size_t counts[LIVE_COUNTS];
};

/* `days` is how far back to look, or 0. */
struct live *live_new(unsigned days);
void live_free(struct live **live);

/* A mail_sink for labelled mail, the inbox included. Call live_end_mail() after the last. */
bool live_add_mail(void *live, const struct mail *mail, struct failure *failure);
void live_end_mail(struct live *live, const struct tally *tally);

/* The cell may hold any bytes. */
void live_add_cell(struct live *live, const struct live_cell *cell);
void live_add_all(struct live *live, const struct live *other);

/* Its name is NULL. */
struct live_row live_total(const struct live *live);

/* Arrays of struct live_row, for the caller to unref: the worst first, and the earliest first. */
GArray *live_by_category(const struct live *live);
GArray *live_by_week(const struct live *live);

/* The tags that somebody has kept or corrected, and the share that was kept. */
size_t live_judged(const struct live_row *row);
double live_precision(const struct live_row *row);

/* Whether mail is tagged, and no rule has marked any as filed. */
bool live_is_advisory(const struct live_row *row);

/* Compares two struct live_row. Those with nothing judged come last. */
int live_worst_first(const void *left, const void *right);

#endif
