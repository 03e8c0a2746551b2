/* What a model is made of. The loader attaches these to files; the trainer builds them. */
#ifndef MODEL_SCORE_MODEL_DATA_H
#define MODEL_SCORE_MODEL_DATA_H

#include "model/score/confidence.h"
#include "model/score/sr.h"
#include "model/score/stack.h"
#include "model/score/term_table.h"
#include "model/score/vocabulary.h"

/* How the tables and the solver make one score. */
struct blend {
    float clear_lead;    /* from this lead on words alone, the other terms are not looked at */
    float word_gain;     /* and the words' support is multiplied by this, to make up for them */
    float imcm_weight;   /* of IMCM's shares, in the combined score */
    float close_lead;    /* below this lead on all terms, the solver runs */
    float contested_top; /* if the winner has this much: with less, no category is near */
    float solver_weight; /* the solver's share of SR's support */
};

/* Format 1's ends within `checksums`. It is the case in which all that follows is zero. */
struct manifest {
    struct text_settings text;
    uint32_t category_count;
    struct sr_settings sr;
    struct blend blend;
    struct calibration calibrations[METHOD_COUNT];
    uint64_t checksums[FILE_KINDS]; /* of the files that are bound to this one */
    uint32_t none;                  /* enum none_class */
    uint32_t stacked;               /* the combined method uses the stack, and not `imcm_weight` */
    float stack_weights[STACK_FEATURES];
    float opening_lead;  /* from this lead, the opening decides a long message; 0 if never */
    uint32_t exit_words; /* with fewer different words than this, `clear_lead` does not apply */
    uint32_t context_word_rows; /* see bag_context_rows() */
};

enum none_class {
    NONE_ABSENT,
    NONE_INBOX,   /* learnt from mail that was left there */
    NONE_GUESSED, /* from unsorted mail that fits no category */
};

static inline size_t manifest_class_count(const struct manifest *manifest)
{
    return manifest->category_count + (manifest->none != NONE_ABSENT);
}

/* Naive Bayes: log P(c) + Σ count × (log(1 + count of the word in c) - log(words in c + m)). */
struct bayes_category {
    float log_prior;
    float log_total;
};

/* Parts that the chosen method does not use may be missing. */
struct model_data {
    struct manifest manifest;
    struct vocabulary vocabulary;
    struct term_table imcm;
    struct term_table sr;
    struct dictionary dictionary;
    struct term_table bayes;
    const struct bayes_category *bayes_categories;
    struct term_table context; /* without rows if the mail had no context to learn from */
    struct history history;
    const struct class_prior *priors;
    const struct familiarity_bar *bars; /* by category; NULL in format 1 */
};

const struct model_data *model_data(const struct model *model);

/* Opens one more of the model's files, checking that it belongs. The caller closes it. */
bool model_open_file(const struct model *model, enum file_kind kind, struct model_file *file_r,
                     struct failure *failure);

/* The id of the model whose manifest has this checksum. */
void model_format_id(uint64_t checksum, char id_r[MODEL_ID_SIZE]);

#endif
