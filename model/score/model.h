/* A trained model, validated and ready. It never changes, so any number of threads may share it. */
#ifndef MODEL_SCORE_MODEL_H
#define MODEL_SCORE_MODEL_H

#include "model/format/container.h"
#include "model/score/verdict.h"
#include "model/text/text.h"

/* The link in a model folder that names the live version folder. */
#define MODEL_CURRENT "current"
/* A file that is there while the latest training has published nothing. */
#define MODEL_REFUSED "refused"

enum {
    MODEL_ID_SIZE = 9 /* with its terminator */
};

/* What the trainer's held-out mail says a precision will cost. */
struct precision_point {
    double min_confidence;
    double coverage;
    double precision;
};

struct model;

/*
 * Opens the live version of a model folder, or a version folder itself, with the files that
 * `method` needs. On failure returns NULL: EX_NOINPUT if nothing is published there, EX_NOPERM if
 * it may not be read, EX_DATAERR if it is damaged.
 */
struct model *model_open(const char *folder, enum method method, enum model_access access,
                         struct failure *failure);
void model_free(struct model **model);

/* Eight hexadecimal digits that follow from the model's contents. */
const char *model_id(const struct model *model);
/* The version folder that was opened. */
const char *model_version_path(const struct model *model);
const struct text_settings *model_text_settings(const struct model *model);
size_t model_category_count(const struct model *model);
const char *model_category_name(const struct model *model, int category);

/* Where the nearest message that this one refers to was filed, or NO_CATEGORY. */
int model_thread_category(const struct model *model, const struct text *text);
/* Whether it was trained on the message. Of a very large archive it remembers only the newest. */
bool model_knows_message(const struct model *model, const struct text *text);

/* Bytes held in memory. */
size_t model_size(const struct model *model);

/* The widest tagging that reaches `precision`. False, and zero coverage, if none does. */
bool model_precision_point(const struct model *model, enum method method, double precision,
                           struct precision_point *point_r);

#endif
