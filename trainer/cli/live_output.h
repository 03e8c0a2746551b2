/* What `report` found, as text and as JSON, and the wording that its page shares. */
#ifndef TRAINER_CLI_LIVE_OUTPUT_H
#define TRAINER_CLI_LIVE_OUTPUT_H

#include <jansson.h>

#include "trainer/eval/live.h"

struct live_model {
    struct live_row total; /* named after the model; first, for live_worst_first() */
    struct live *live;
};

struct live_report {
    GArray *models;   /* struct live_model, the worst first */
    struct live *all; /* their sum */
    bool of_all;      /* so models are listed, in place of categories */
    unsigned days;
    const char *filed_header;
};

struct live_column {
    enum live_count count;
    const char *title;
    const char *meaning;
};

/* The counts that tables show. It ends with one that has no title. */
extern const struct live_column live_columns[];

/* Lines for the caller to g_free(), which may be none: what to know first, and the small print. */
char *live_warnings(const struct live_report *report);
char *live_footnotes(const struct live_report *report);

void live_print(const struct live_report *report);

/* A new object, as `report --json` prints it. */
json_t *live_json(const struct live_model *model);

static inline const struct live_model *live_report_model(const struct live_report *report, size_t i)
{
    return &g_array_index(report->models, struct live_model, i);
}

#endif
