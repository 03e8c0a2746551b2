/* What one training found, and report.json, which keeps that beside the model's files. */
#ifndef TRAINER_RETRAIN_REPORT_H
#define TRAINER_RETRAIN_REPORT_H

#include "model/format/container.h"
#include "trainer/corpus/builder.h"
#include "trainer/eval/evaluation.h"
#include "trainer/fit/fit.h"

enum {
    ENOUGH_MESSAGES = 10 /* to learn a category well */
};

struct category_size {
    char *name;
    size_t messages;
    size_t held_out;
};

/* The part of a report that later runs read back. */
typedef struct summary {
    char id[MODEL_ID_SIZE];
    int64_t trained;   /* seconds since 1970 */
    unsigned replaced; /* the version that was live before, or 0 */
    unsigned accepted; /* the last version that an operator forced or went back from; 0 for none */
    size_t messages;   /* in categories, as are the next */
    size_t distinct;   /* counting near-duplicates as few */
    size_t near_duplicates; /* left out of both; not read back */
    size_t corrections;
    size_t category_count;
    GArray *categories; /* struct category_size; empty if only the model's files are left */
    bool rough; /* so, or from version 1.0, which counted near-duplicates and held out other mail */

    size_t held_out; /* filed messages; the next two are measured on them */
    double accuracy;
    double coverage;
    size_t inbox_held_out; /* and this on these */
    double filed_away;
    double min_confidence; /* as they were set */
    double precision;
} summary_t;

/* How much mail a model will tag at a precision, as its held-out mail showed. */
struct coverage {
    double precision; /* 0 if none is set */
    bool reached;
    struct precision_point point;
};

/* Filled in this order. Pointers are NULL until then, and report_clear() frees them. */
struct training_report {
    unsigned version; /* that it is to have */
    struct tally *tally;
    struct corpus *corpus;
    struct corpus_notes notes;
    struct summary *summary;
    struct fit_report fitted;
    struct evaluation *evaluation;
    struct coverage at_precision;
    uint64_t file_sizes[FILE_KINDS]; /* 0 for a file that it lacks */
};

void report_clear(struct training_report *report);

/* A new object, for a report that has its evaluation. `stored` adds what only a version has. */
json_t *report_json(const struct training_report *report, bool stored);

/* With the corpus's counts, and the time now. */
struct summary *summary_new(const struct corpus *corpus, const struct corpus_notes *notes);
struct summary *summary_empty(void);
/* From the text of report.json. NULL if that is NULL or damaged. */
struct summary *summary_parse(const char *text);
/* NULL if it has none of that name. */
const struct category_size *summary_category(const struct summary *summary, const char *name);
void summary_free(struct summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(summary_t, summary_free)

struct coverage coverage_at(const struct model *model, enum method method, double precision);
json_t *coverage_json(const struct coverage *coverage);

#endif
