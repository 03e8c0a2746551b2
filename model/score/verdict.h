/* What the classifier says of one message. */
#ifndef MODEL_SCORE_VERDICT_H
#define MODEL_SCORE_VERDICT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNSURE_NAME "unsure"

enum {
    CATEGORY_LIMIT = 1000,
    /* A model's classes are its categories, and then "none" if it has learnt what to leave alone.
     */
    CLASS_LIMIT = CATEGORY_LIMIT + 1,
    CATEGORY_NAME_LIMIT = 255, /* bytes of UTF-8 */
    NO_CATEGORY = -1,
};

enum method {
    METHOD_COMBINED,
    METHOD_IMCM,
    METHOD_SR,
    METHOD_NB,
    METHOD_COUNT,
};

/* Why a message is unsure. */
enum doubt {
    DOUBT_NONE,
    DOUBT_LOW_CONFIDENCE,
    DOUBT_UNFAMILIAR, /* it resembles no category */
    DOUBT_INBOX,      /* it resembles mail that was left in the inbox */
    DOUBT_LITTLE_TEXT,
    DOUBT_ENCRYPTED,
    DOUBT_TNEF_OR_RTF,
    DOUBT_UNDECODABLE,
    DOUBT_MIXED_MODELS, /* its recipients have different models */
};

/* How to decide. Zero in a share means that it is not set. */
struct verdict_settings {
    enum method method;
    double min_confidence;
    double precision; /* tag as much as held-out mail allows at this precision */
};

/* Categories are indexes into the model's names, which are in byte order. */
struct verdict {
    enum method method;
    enum doubt doubt; /* the message is tagged `best` when this is DOUBT_NONE */
    int best;         /* NO_CATEGORY when the model knows none of the words */
    double confidence;
    unsigned notes; /* enum text_note */

    /* Each method's own winner, or NO_CATEGORY where it did not run. */
    int imcm_best;
    uint32_t imcm_votes;
    uint32_t imcm_total;
    int sr_best;

    size_t category_count;
    uint32_t votes[CATEGORY_LIMIT];
};

/* A verdict without votes. */
void verdict_init(struct verdict *verdict, enum method method, enum doubt doubt,
                  size_t category_count);

/* Text that could not be read overrules the `doubt` that the scores gave, or explains it. */
enum doubt doubt_after_reading(enum doubt doubt, unsigned notes);

/* Writes up to `count` categories, `best` first and then by votes. Returns how many. */
size_t verdict_leaders(const struct verdict *verdict, int *leaders_r, size_t count);

/* The names that users see: "imcm", "low-confidence". */
const char *method_name(enum method method);
bool method_parse(const char *name, enum method *method_r);
const char *doubt_name(enum doubt doubt);

/* Walks the limits in `*notes`: returns one's name and clears its bit, or NULL at the end. */
const char *limit_name_next(unsigned *notes);

#endif
