/* What a model is made of. The loader attaches these to files; the trainer builds them. */
#ifndef MODEL_SCORE_MODEL_DATA_H
#define MODEL_SCORE_MODEL_DATA_H

#include "model/score/confidence.h"
#include "model/score/sr.h"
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

struct manifest {
    struct text_settings text;
    uint32_t category_count;
    struct sr_settings sr;
    struct blend blend;
    struct calibration calibrations[METHOD_COUNT];
    uint64_t checksums[FILE_BOUND_KINDS]; /* of the files that belong with this one */
};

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
};

const struct model_data *model_data(const struct model *model);

/* Opens one more of the model's files, checking that it belongs. The caller closes it. */
bool model_open_file(const struct model *model, enum file_kind kind, struct model_file *file_r,
                     struct failure *failure);

/* The id of the model whose manifest has this checksum. */
void model_format_id(uint64_t checksum, char id_r[MODEL_ID_SIZE]);

#endif
